import type { Host } from '../../core/engine/host.ts';
import { runProgram, type RunOptions, type RunResult } from '../../core/engine/run.ts';
import { Program } from '../../core/flow/program.ts';
import type { Flow } from '../../core/flow/types.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import { RepeatGuard, type GuardOptions } from '../../runtime/recording/guard.ts';
import { Recorder, type Playback } from '../../runtime/recording/recorder.ts';
import { carryOver, type ReusePlan } from '../../runtime/recording/reuse-plan.ts';
import { bundleFlow } from '../bundle.ts';
import { currentFlow } from '../document.ts';
import { askBeforeRepeat, confirmTrust, pageHost } from '../host.ts';
import { currentSettings } from '../settings/store.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { familyOf, type Inheritance } from './family.ts';
import { keepInHistory } from './history.ts';
import { endTask } from './pause.ts';
import { PageRun, runsStore, type Recording } from './store.ts';

export interface Execution
  extends
    Pick<Recording, 'way' | 'start' | 'basedOn' | 'family' | 'incomplete' | 'models'>,
    Pick<RunOptions, 'known' | 'only'> {
  source?: (host: Host) => Playback;
  /** Hears of the run before its first event. */
  onStart?: (run: PageRun) => void;
  /** Does something less than run the flow. Such a run is neither shown nor kept. */
  instead?: (options: RunOptions) => Promise<RunResult>;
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

export function guarded(
  { earlier, ...lineage }: Inheritance,
  { known, only, ...reuse }: ReusePlan = {},
): Omit<Execution, 'way' | 'start'> {
  const source = (): Playback => {
    // A relative may have started since `earlier` was gathered.
    const hasRival = runsStore.getState().active.some((run) => familyOf(run) === lineage.family);
    return new RepeatGuard({ ...reuse, ...pageGuard(), earlier, incomplete: lineage.incomplete || hasRival });
  };
  return { ...lineage, known, only, source };
}

/** Without its tests, whose recordings would otherwise be kept again with every run. */
export async function compile({ tests: _tests, ...flow }: Flow = currentFlow()): Promise<Program> {
  return new Program(await bundleFlow(flow), kinds);
}

/** Every run in the page goes through here. Gives undefined if the user backed out. */
export async function execute(program: Program, execution: Execution): Promise<PageRun | undefined> {
  const { known, only, source: sourceFor, onStart, instead, ...recording } = execution;
  if (!instead) program.assertRunnable();
  if (recording.way !== 'replay' && !(await confirmTrust(program))) return undefined;
  const [host, models] = await Promise.all([pageHost(program.file), modelsInUse()]);
  const source = sourceFor?.(host);
  const recorder = new Recorder(host, source);
  const { entries } = recorder;
  const run = new PageRun(newId(), program.file);
  const carried = source?.unused() ?? [];
  run.recording = { models, ...recording, known: known && [...known], only: only && [...only], entries, carried };

  const isShown = !instead && program.main.flow.id === currentFlow().id;
  runsStore.setState(({ active, shown }) => ({ shown: isShown ? run : shown, active: [...active, run] }));
  onStart?.(run);
  await endTask();
  const options: RunOptions = {
    ...recording.start,
    known,
    only,
    host: recorder.host,
    signal: run.abort.signal,
    onEvent: (event) => run.add(recorder.mark(event)),
  };
  // Were its tab closed before the run is in history, no later try would know that it may have changed something.
  recorder.onChange = () => Promise.resolve().then(() => stored);
  const ending = (instead?.(options) ?? runProgram(program, options)).then(async (result) => {
    // The task that read the last reply is long enough without drawing the end too. Stop must show at once.
    if (result.status !== 'cancelled') await endTask();
    run.recording.carried = carryOver(source?.unused() ?? [], entries);
    run.finish(result);
  });
  const stored = instead ? undefined : keepInHistory(run, ending);
  try {
    await ending;
  } finally {
    // A run that could not start has nothing to show.
    runsStore.setState(({ active, shown }) => ({
      active: active.filter((other) => other !== run),
      shown: shown === run && !run.result ? undefined : shown,
    }));
  }
  return run;
}
