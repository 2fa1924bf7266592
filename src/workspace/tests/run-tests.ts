import { createStore } from 'zustand/vanilla';
import type { Flow } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { reviewTest } from '../../features/secrets/saved-tests.ts';
import { t } from '../../features/tests/messages.ts';
import { packTurns } from '../../runtime/tests/format.ts';
import { runTest, type TestResult } from '../../runtime/tests/run-test.ts';
import { currentFlow, documentStore } from '../document.ts';
import { confirmTrust, pageHost } from '../host.ts';
import { notify } from '../notices.ts';
import { compile, pageGuard } from '../runs/execute.ts';
import { inBackground, PageRun } from '../runs/store.ts';
import { indexOfTest, putTest, type SavedTest } from './saved-tests.ts';

export type Outcome = Pick<TestResult, 'breaches'> & { verdict: TestResult['verdict'] | 'running'; run?: PageRun };

interface TestsState {
  /** By the test's data, so that an edited test has none. */
  outcomes: ReadonlyMap<JsonObject, Outcome>;
  /** Set while tests run. */
  abort: AbortController | undefined;
}

export const testsStore = createStore<TestsState>(() => ({ outcomes: new Map(), abort: undefined }));

function isSameGraph(a: Flow | undefined, b: Flow | undefined): boolean {
  return a?.nodes === b?.nodes && a?.edges === b?.edges;
}

// A verdict is about the flow as it was.
documentStore.subscribe(({ flow }, earlier) => {
  if (!isSameGraph(flow, earlier.flow) && testsStore.getState().outcomes.size > 0)
    testsStore.setState({ outcomes: new Map() });
});

/** `record` runs live and keeps the new recording. Gives the outcomes in order; none if the user backed out. */
export async function runTests(
  tests: readonly SavedTest[],
  mode: 'replay' | 'live' | 'record',
  flow = currentFlow(),
): Promise<Outcome[]> {
  const live = mode !== 'replay';
  const program = await compile(flow);
  program.assertRunnable();
  if (live && !(await confirmTrust(program))) return [];
  const abort = new AbortController();
  const host = await pageHost(program.file);
  const guard = pageGuard(() => abort.abort());
  const show = (data: JsonObject, outcome: Outcome): Outcome => {
    if (isSameGraph(flow, currentFlow()))
      testsStore.setState(({ outcomes }) => ({ outcomes: new Map(outcomes).set(data, outcome) }));
    return outcome;
  };

  async function runOne({ data, test, fault }: SavedTest): Promise<Outcome> {
    if (!test) return show(data, { verdict: 'failed', breaches: [{ failure: fault }] });
    show(data, { verdict: 'running', breaches: [] });
    const { verdict, breaches, last, recorded } = await runTest(program, test, {
      ...guard,
      host,
      live,
      signal: abort.signal,
    });
    const run = last && new PageRun(newId(), program.file, last.trace);
    if (run) {
      run.result = last.result;
      run.recording = { way: live ? 'run' : 'replay', ...last.recording };
    }
    const fresh = mode === 'record' && recorded && (await reviewTest(program, { ...test, turns: packTurns(recorded) }));
    const keeps = fresh && currentFlow().id === flow.id && indexOfTest(data) >= 0;
    if (keeps) notify(t('recorded'));
    return show(keeps ? putTest(fresh, data) : data, { verdict, breaches, run });
  }

  testsStore.setState({ abort });
  try {
    const outcomes: Outcome[] = [];
    await inBackground(abort, async () => {
      for (const test of tests) outcomes.push(await runOne(test));
    });
    return outcomes;
  } finally {
    testsStore.setState({ abort: undefined });
  }
}

export function tally(outcomes: readonly Outcome[]): string {
  const count = (wanted: string): number => outcomes.filter(({ verdict }) => verdict === wanted).length;
  return t('tally', { passed: count('passed'), failed: count('failed'), stale: count('stale') });
}
