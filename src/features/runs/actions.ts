import type { JsonObject } from '../../core/json.ts';
import { runsStore, type PageRun } from '../../workspace/runs/store.ts';

// Each loads its work on demand, so that the first screen can offer it without the engine.

/** Runs the open flow, or leads to what it needs first: its problems, the chat, or a form of its fields. */
export async function runFlowNow(askForInputs = false): Promise<void> {
  await (await import('./launch.ts')).launch(askForInputs);
}

export function stopRuns(): void {
  const { active, background } = runsStore.getState();
  for (const abort of [...active.map((run) => run.abort), ...background]) abort.abort();
}

export async function runChanged(): Promise<void> {
  await (await import('../../workspace/runs/partial.ts')).runPart({ kind: 'changed' });
}

/** Runs one step on the recorded outputs of those before it. */
export async function runNode(id: string): Promise<void> {
  await (await import('../../workspace/runs/partial.ts')).runPart({ kind: 'node', nodeId: id });
}

export async function runUpTo(id: string): Promise<void> {
  await (await import('../../workspace/runs/partial.ts')).runPart({ kind: 'upTo', nodeId: id });
}

export async function rerunFrom(id: string): Promise<void> {
  await (await import('../../workspace/runs/partial.ts')).runPart({ kind: 'from', nodeId: id });
}

/** Calls one tool as a model would. The run's output is `{ result }`: the text that the model would get. */
export async function tryToolNow(nodeId: string, args: JsonObject): Promise<PageRun | undefined> {
  return (await import('../../workspace/runs/partial.ts')).tryOneTool(nodeId, args);
}

/** A run that is under way or in history. */
export async function loadRun(id: string): Promise<PageRun | undefined> {
  const { active, shown } = runsStore.getState();
  return (
    [...active, shown].find((run) => run?.id === id) ?? (await import('../../workspace/runs/history.ts')).readRun(id)
  );
}
