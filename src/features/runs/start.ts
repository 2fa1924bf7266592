import { runProgram, type RunOptions } from '../../core/engine/run.ts';
import { Program } from '../../core/flow/program.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import { bundleFlow } from '../editor/bundle.ts';
import { currentFlow } from '../editor/document.ts';
import { pageHost } from '../settings/page-host.ts';
import { confirmTrust } from '../trust/confirm-trust.ts';
import { PageRun, useRuns } from './store.ts';

export interface StartOptions extends Pick<RunOptions, 'inputs' | 'message' | 'conversation'> {
  /** The ids of runs that this one does over. Their calls that changed something are not silently repeated. */
  redoes?: string[];
  /** Hears of the run before its first event. */
  onStart?: (run: PageRun) => void;
}

/** Runs the open flow to its end. Gives undefined if the user backed out, and throws if the flow has problems. */
export async function startRun({ onStart, ...options }: StartOptions = {}): Promise<PageRun | undefined> {
  const program = new Program(await bundleFlow(currentFlow()), kinds);
  program.assertRunnable();
  if (!(await confirmTrust(program))) return undefined;
  const host = await pageHost(program.file);
  const run = new PageRun(newId(), program.file);
  useRuns.setState(({ active }) => ({ shown: run, active: [...active, run] }));
  onStart?.(run);
  try {
    run.finish(
      await runProgram(program, { ...options, host, signal: run.abort.signal, onEvent: (event) => run.add(event) }),
    );
  } finally {
    useRuns.setState(({ active }) => ({ active: active.filter((other) => other !== run) }));
  }
  return run;
}
