import { createStore } from 'zustand/vanilla';
import type { Program } from '../../core/flow/program.ts';
import type { Flow } from '../../core/flow/types.ts';
import { sameJson, type JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import type { RunMode } from '../../runtime/runs/run-data.ts';
import type { Breach } from '../../runtime/tests/checks.ts';
import { packTurns, readTests, withKeys, type FlowTest, type SavedTest } from '../../runtime/tests/format.ts';
import { runTest, type TestResult } from '../../runtime/tests/run-test.ts';
import { currentFlow, documentStore } from '../document.ts';
import { confirmTrust, pageHost } from '../host.ts';
import { compile, pageGuard } from '../runs/execute.ts';
import { inBackground, PageRun } from '../runs/store.ts';

export type Outcome = Pick<TestResult, 'breaches'> & { verdict: TestResult['verdict'] | 'running'; run?: PageRun };

interface TestsState {
  /** Of the open flow's tests, by their keys. */
  outcomes: ReadonlyMap<string, Outcome>;
  /** Set while tests run. */
  abort: AbortController | undefined;
}

export const testsStore = createStore<TestsState>(() => ({ outcomes: new Map(), abort: undefined }));

/** Whether a verdict that was reached on one flow holds for another: neither the graph nor that test has changed. */
function verdictHolds(key: string, was: Flow, now: Flow | undefined): boolean {
  const testIn = ({ tests }: Flow): JsonObject | undefined => withKeys(tests).find((test) => test.key === key)?.data;
  return was.nodes === now?.nodes && was.edges === now.edges && sameJson(testIn(was), testIn(now));
}

documentStore.subscribe(({ flow }, { flow: was }) => {
  const { outcomes } = testsStore.getState();
  const kept = [...outcomes].filter(([key]) => was && verdictHolds(key, was, flow));
  if (kept.length < outcomes.size) testsStore.setState({ outcomes: new Map(kept) });
});

export interface TestsOptions {
  /** Default: the open flow. */
  flow?: Flow;
  /** The key of the one test to run. Default: all. */
  only?: string;
  /** Asks the real models and servers instead of the recordings. */
  live?: boolean;
  /** Gets a live test with its new recording, if it ran to its end. Gives the test that took the old one's place, if any. */
  onRecorded?: (program: Program, test: FlowTest, doubts: Breach[]) => Promise<FlowTest | undefined>;
}

/** Gives the outcomes in order, and none if the user backed out. */
export async function runTests(options: TestsOptions = {}): Promise<Outcome[]> {
  const { flow = currentFlow(), only, live, onRecorded } = options;
  const program = await compile(flow);
  program.assertRunnable();
  if (live && !(await confirmTrust(program))) return [];
  const abort = new AbortController();
  const host = await pageHost(program.file);
  const guard = pageGuard(() => abort.abort());

  function show(key: string, outcome: Outcome, tested = flow): Outcome {
    if (verdictHolds(key, tested, currentFlow()))
      testsStore.setState(({ outcomes }) => ({ outcomes: new Map(outcomes).set(key, outcome) }));
    return outcome;
  }

  async function runOne({ key, test, fault }: SavedTest): Promise<Outcome> {
    if (!test) return show(key, { verdict: 'failed', breaches: [{ failure: fault }] });
    show(key, { verdict: 'running', breaches: [] });
    const options = { ...guard, host, signal: abort.signal };
    const result = await runTest(program, test, { ...options, live });
    const { recorded, doubts = [] } = result;
    if (!recorded || !onRecorded) return show(key, outcomeOf(result));
    const kept = await onRecorded(program, { ...test, turns: packTurns(recorded) }, doubts);
    // The verdict to show is that of the recording which the test has now.
    const replayed = await runTest(program, kept ?? test, options);
    return show(key, outcomeOf(replayed, 'replay'), kept ? { ...flow, tests: currentFlow().tests } : flow);
  }

  function outcomeOf({ verdict, breaches, last }: TestResult, way: RunMode = live ? 'run' : 'replay'): Outcome {
    if (!last) return { verdict, breaches };
    const { turn, start, trace, result, entries, unused } = last;
    const run = new PageRun(newId(), program.file, trace);
    run.result = result;
    run.recording = { way, start, known: Object.entries(turn.known ?? {}), only: turn.only, entries, carried: unused };
    return { verdict, breaches, run };
  }

  testsStore.setState({ abort });
  try {
    const outcomes: Outcome[] = [];
    await inBackground(abort, async () => {
      for (const test of readTests(flow.tests)) if ((only ?? test.key) === test.key) outcomes.push(await runOne(test));
    });
    return outcomes;
  } finally {
    testsStore.setState({ abort: undefined });
  }
}
