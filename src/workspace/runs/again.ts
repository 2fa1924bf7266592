import { bySpan, type Known } from '../../runtime/recording/reuse-plan.ts';
import type { Program } from '../../core/flow/program.ts';
import { execute, type Execution } from './execute.ts';
import { readPins } from './pins.ts';
import type { PageRun } from './store.ts';

/** Runs something that builds on an earlier run. If that was a turn, it happens in the turn's conversation. */
export async function executeAgain(base: PageRun | undefined, program: Program, execution: Execution): Promise<void> {
  if (base?.recording.start.conversation)
    await (await import('../chat/rerun-turn.ts')).rerunTurn(base, program, execution);
  else await execute(program, execution);
}

/** Of the outputs that a run was given, those of the nodes that are pinned. */
export async function stillPinned({ file, recording: { known = [] } }: PageRun): Promise<Known> {
  const pinned = bySpan(await readPins(file.flows[0].id));
  return known.filter(([span]) => pinned.has(span));
}
