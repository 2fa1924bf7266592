import { nextTask } from '../../adapters/host/sleep.ts';
import { syntaxFindings } from '../../adapters/sandbox/syntax.ts';
import type { runProgram } from '../../core/engine/run.ts';
import { Program } from '../../core/flow/program.ts';
import type { Flow } from '../../core/flow/types.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import type { Start } from '../../runtime/recording/entry.ts';
import type { GuardOptions } from '../../runtime/recording/guard.ts';
import { Checkpoints } from '../../runtime/runs/history.ts';
import { prepareRun, type RunRequest } from '../../runtime/runs/request.ts';
import { requestRun } from '../../runtime/runs/rerun.ts';
import { familyOf } from '../../runtime/runs/run-data.ts';
import type { WaitingRecord } from '../../storage/waiting.ts';
import { bundleFlow } from '../bundle.ts';
import { currentFlow } from '../document.ts';
import { askBeforeRepeat, confirmTrust, pageHost, showWaiting } from '../host.ts';
import { currentSettings } from '../settings/store.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { claim, keepWaitingRun, waitingHost } from '../waiting/keep.ts';
import { keepInHistory, runHistory } from './history.ts';
import { PageRun, runsStore } from './store.ts';

export interface Execution extends RunRequest {
  /** Hears of the run before its first event. */
  onStart?: (run: PageRun) => void;
  /** Does something less than run the flow. Such a run is neither shown nor kept. */
  instead?: typeof runProgram;
  /** The waiting run that this one goes on with, and whose place it takes. */
  answered?: WaitingRecord;
}

export interface StartOptions extends Start, Pick<Execution, 'onStart'> {
  /** The ids of runs that this one does over. Their calls that changed something are not silently repeated. */
  redoes?: string[];
}

export function pageGuard(onCancel?: () => void): Pick<GuardOptions, 'ask' | 'clean'> {
  return { ask: askBeforeRepeat(onCancel), clean: cleanRecord };
}

/** Which model each connection stands for. A request names only the connection, or not even that. */
export async function modelsInUse(): Promise<string> {
  const { defaultConnection, connections } = await currentSettings();
  return JSON.stringify([
    defaultConnection?.name,
    connections.map(({ name, model, baseURL }) => [name, model, baseURL]),
  ]);
}

/** Without its tests and evaluation, which would otherwise be kept again with every run. */
export async function compile(
  { tests: _tests, evaluation: _evaluation, ...flow }: Flow = currentFlow(),
): Promise<Program> {
  return new Program(await bundleFlow(flow), kinds, syntaxFindings);
}

/** Runs the open flow to its end. Gives undefined if the user backed out, and throws if the flow has problems. */
export async function startRun({ onStart, redoes, ...start }: StartOptions = {}): Promise<PageRun | undefined> {
  const [program, request] = await Promise.all([compile(), requestRun(runHistory, start, redoes)]);
  return execute(program, { ...request, onStart });
}

/**
 * Runs on the page's Host, shows the run and keeps it in history. Gives undefined if the user backed out, or
 * if the run to go on with was answered elsewhere first.
 */
export async function execute(
  program: Program,
  { onStart, instead, answered, ...request }: Execution,
): Promise<PageRun | undefined> {
  if (!instead) program.assertRunnable();
  if (request.way !== 'replay' && !(await confirmTrust(program))) return undefined;
  const [host, models] = await Promise.all([(instead ? pageHost : waitingHost)(program.file), modelsInUse()]);
  const relativeIsRunning = runsStore.getState().active.some((other) => familyOf(other) === request.family);
  const { recording, start } = prepareRun(
    program,
    { models, ...request },
    { host, relativeIsRunning, keepWhole: true, ...pageGuard() },
  );
  if (answered && !(await claim(answered))) return undefined;
  const run = new PageRun(answered?.id ?? newId(), program.file);
  run.recording = recording;

  const isShown = !instead && program.main.flow.id === currentFlow().id;
  runsStore.setState(({ active, shown }) => ({ shown: isShown ? run : shown, active: [...active, run] }));
  onStart?.(run);
  await nextTask();
  const checkpoints = new Checkpoints();
  // A change waits until the run is in history. Were the tab closed sooner, no later try would know of the change.
  const onChange = (): Promise<void> => {
    if (answered) return checkpoints.storeChange();
    checkpoints.noteChange();
    return Promise.resolve().then(() => stored);
  };
  const running = start({ signal: run.abort.signal, onEvent: (event) => run.add(event), onChange }, instead);
  const ending = running.then(async ({ checkpoint, ...result }) => {
    if (checkpoint && result.waiting)
      run.interrupted = !(await keepWaitingRun(run, program.main, result.waiting, checkpoint));
    // The task that read the last reply is long enough without drawing the end too. Stop must show at once.
    if (result.status !== 'cancelled') await nextTask();
    run.finish(result);
  });
  const stored: Promise<void> | undefined = instead ? undefined : keepInHistory(run, program.main, ending, checkpoints);
  try {
    await ending;
  } finally {
    // A run that could not start has nothing to show.
    runsStore.setState(({ active, shown }) => ({
      active: active.filter((other) => other !== run),
      shown: shown === run && !run.result ? undefined : shown,
    }));
  }
  if (run.result?.waiting && request.way !== 'replay' && !run.interrupted) showWaiting(run.id);
  return run;
}
