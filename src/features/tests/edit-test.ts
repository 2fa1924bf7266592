import { describeValue } from '../../core/files/file.ts';
import type { Program } from '../../core/flow/program.ts';
import { excerpt } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { redactedMark } from '../../core/references/redactions.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { placeOf } from '../../runtime/recording/entry.ts';
import type { Breach } from '../../runtime/tests/checks.ts';
import { draftTest } from '../../runtime/tests/draft.ts';
import type { FlowTest } from '../../runtime/tests/format.ts';
import { runTest } from '../../runtime/tests/run-test.ts';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { toast } from '../../ui/overlays/toast.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { compile } from '../../workspace/runs/execute.ts';
import { loadRun } from '../../workspace/runs/history.ts';
import { replayOptions } from '../../workspace/tests/replay-options.ts';
import { runTests } from '../../workspace/tests/run-tests.ts';
import { indexOfTest, putTest } from '../../workspace/tests/saved-tests.ts';
import { showDrawer } from '../../workspace/view.ts';
import { openOverlay } from '../editor/index.ts';
import { reviewTest } from '../secrets/index.ts';
import { t } from './messages.ts';
import type { NewTest } from './test-dialog.tsx';

export async function createTest(runIds: string[]): Promise<void> {
  const runs = (await Promise.all(runIds.map(loadRun))).filter((run) => run !== undefined);
  if (runs.length === 0 || runs.length < runIds.length) return void toast(t('gone'), { tone: 'warning' });
  const { id: flowId, tests = [] } = currentFlow();
  const program = await compile();
  const options = await replayOptions(program);
  const about = { id: newId(), name: t('untitled', { number: tests.length + 1 }) };
  const test = await reviewTest(program, await draftTest(program, runs, about, options));
  if (!test || currentFlow().id !== flowId) return;
  // The name is taken from the reviewed test, so that it cannot show a secret that the review removed.
  const { message, inputs } = test.turns[0]!;
  const given = Object.values(inputs)
    .map(describeValue)
    .filter((text) => text && text !== redactedMark);
  const name = (message ?? given.join(' · ')).slice(0, 60) || test.name;
  const saved = await editTest({ ...test, name }, undefined, {
    skippedTurns: runs.length - test.turns.length,
    standIns: standInsOf(program, test),
    findBreaches: async (edited) => (await runTest(program, edited, options)).breaches,
  });
  if (saved)
    toast(t('saved'), {
      tone: 'success',
      action: { label: t('show'), onSelect: () => showDrawer('tests') },
    });
}

/** The nodes and tools that a test does not run, because it holds a pinned or edited result for them. */
function standInsOf({ main }: Program, { turns }: FlowTest): string[] {
  const places = turns.flatMap(({ known = {} }) => Object.keys(known).flatMap((span) => placeOf(span).slice(-1)));
  return [...new Set(places.map((place) => main.byId.get(place)?.node.name ?? place))];
}

/** `key` is that of the saved test, unset for a new one. */
export async function editTest(test: FlowTest, key?: string, asNew?: NewTest): Promise<FlowTest | undefined> {
  const props = { test, asNew };
  const edited = await openOverlay(async () => (await import('./test-dialog.tsx')).TestDialog, props);
  if (edited) putTest(edited, key);
  return edited;
}

function describeDoubt({ failure, expected, actual = null }: Breach): string {
  const change = expected === undefined ? '' : `\n${excerpt(expected, 100)} → ${excerpt(actual, 100)}`;
  return describeFailure(failure) + change;
}

/** Runs a test live, and keeps the new recording once the user has accepted what is doubtful and reviewed it for secrets. */
export async function recordAgain(key: string): Promise<void> {
  const flowId = currentFlow().id;
  async function onRecorded(program: Program, test: FlowTest, doubts: Breach[]): Promise<FlowTest | undefined> {
    const message = [...new Set(doubts.map(describeDoubt)), t('doubtsHint')].join('\n\n');
    const question = { title: t('doubtsTitle'), message, confirmLabel: t('keepAnyway'), danger: true };
    if (doubts.length > 0 && !(await confirm(question))) return undefined;
    const reviewed = await reviewTest(program, test);
    if (!reviewed || currentFlow().id !== flowId || indexOfTest(key) < 0) return undefined;
    putTest(reviewed, key);
    toast(t('recorded'));
    return reviewed;
  }
  await runTests({ only: key, live: true, onRecorded });
}
