import { redactedMark } from '../../adapters/secrets/spellings.ts';
import { Program } from '../../core/flow/program.ts';
import { toText } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import { packTurns, type FlowTest } from '../../runtime/tests/format.ts';
import { suggestChecks } from '../../runtime/tests/suggest.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { loadRun } from '../../workspace/runs/history.ts';
import { runTests } from '../../workspace/tests/run-tests.ts';
import { indexOfTest, putTest } from '../../workspace/tests/saved-tests.ts';
import { showDrawer } from '../../workspace/view.ts';
import { openOverlay } from '../editor/index.ts';
import { reviewTest } from '../secrets/index.ts';
import { t } from './messages.ts';

export async function createTest(runIds: string[]): Promise<void> {
  const runs = (await Promise.all(runIds.map(loadRun))).filter((run) => run !== undefined);
  const [first] = runs;
  if (!first || runs.length < runIds.length) return void toast(t('gone'), { tone: 'warning' });
  const turns = runs.map(({ recording: { start, entries, carried }, result, trace }) => ({
    inputs: start.inputs ?? {},
    message: start.message,
    checks: suggestChecks(result?.output ?? {}, trace),
    entries: [...entries, ...carried],
  }));
  const flowId = currentFlow().id;
  const test = await reviewTest(new Program(first.file, kinds), {
    id: newId(),
    name: t('untitled', { number: (currentFlow().tests?.length ?? 0) + 1 }),
    conversation: first.recording.start.conversation,
    turns: packTurns(turns),
  });
  if (!test || currentFlow().id !== flowId) return;
  // The name is taken from the reviewed test, so that it cannot show a secret that the review removed.
  const { message, inputs } = test.turns[0]!;
  const given = Object.values(inputs)
    .map(toText)
    .filter((text) => text && text !== redactedMark);
  const saved = await editTest({ ...test, name: (message ?? given.join(' · ')).slice(0, 60) || test.name });
  if (saved)
    toast(t('saved'), {
      tone: 'success',
      action: { label: t('show'), onSelect: () => showDrawer('tests') },
    });
}

/** `key` is that of the saved test, unset for a new one. */
export async function editTest(test: FlowTest, key?: string): Promise<FlowTest | undefined> {
  const props = { test, isNew: key === undefined };
  const edited = await openOverlay(async () => (await import('./test-dialog.tsx')).TestDialog, props);
  if (edited) putTest(edited, key);
  return edited;
}

/** Runs a test live, and keeps the new recording once the user has reviewed it for secrets. */
export async function recordAgain(key: string): Promise<void> {
  const flowId = currentFlow().id;
  async function onRecorded(program: Program, test: FlowTest): Promise<boolean> {
    const reviewed = await reviewTest(program, test);
    if (!reviewed || currentFlow().id !== flowId || indexOfTest(key) < 0) return false;
    putTest(reviewed, key);
    toast(t('recorded'));
    return true;
  }
  await runTests({ only: key, live: true, onRecorded });
}
