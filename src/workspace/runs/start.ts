import type { Start } from '../../runtime/recording/entry.ts';
import { changesOf } from '../../runtime/recording/guard.ts';
import { loadRun } from '../../features/runs/actions.ts';
import { compile, execute, guarded, type Execution } from './execute.ts';
import { inherit } from './family.ts';
import type { PageRun } from './store.ts';

export interface StartOptions extends Start {
  /** The ids of runs that this one does over. Their calls that changed something are not silently repeated. */
  redoes?: string[];
  /** Hears of the run before its first event. */
  onStart?: (run: PageRun) => void;
}

/** Runs the open flow to its end. Gives undefined if the user backed out, and throws if the flow has problems. */
export async function startRun({ onStart, redoes = [], ...start }: StartOptions = {}): Promise<PageRun | undefined> {
  const [program, guard] = await Promise.all([compile(), redoes.length > 0 ? guardAgainst(redoes) : {}]);
  return execute(program, { way: 'run', start, onStart, ...guard });
}

async function guardAgainst(runIds: string[]): Promise<Partial<Execution>> {
  const inheritance = await inherit(await Promise.all(runIds.map(loadRun)));
  return guarded({ ...inheritance, earlier: changesOf(inheritance.earlier) });
}
