import { useStore } from 'zustand';
import type { Plans } from '../../core/flow/plans.ts';
import { kinds } from '../../nodes/kinds.ts';
import { runs } from '../../storage/runs.ts';
import { analysisStore } from '../../workspace/analysis.ts';
import { documentStore } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { runsStore } from '../../workspace/runs/store.ts';

// What the Run button needs. The engine and history load on demand, since the first screen does without them.

const launched = new Set<string>();

/** The button still says Run while the engine loads, and another click then must not start a second run. */
export async function runFlowNow(flowId: string): Promise<void> {
  if (launched.has(flowId)) return;
  launched.add(flowId);
  try {
    await (await import('../../workspace/runs/launch.ts')).runOpenFlow();
  } finally {
    launched.delete(flowId);
  }
}

/** Shows the flow's run that is under way, else its latest in history. */
export function showLatestRun(flowId: string): void {
  runsStore.setState(({ active }) => ({
    shown: active.findLast(({ file, recording }) => file.flows[0].id === flowId && recording.way !== 'tool'),
  }));
  attempt(async () => {
    if ((await runs.ids(flowId)).length === 0) return;
    const latest = await (await import('../../workspace/runs/history.ts')).latestRun(flowId);
    if (documentStore.getState().flow?.id === flowId) runsStore.setState(({ shown }) => ({ shown: shown ?? latest }));
  });
}

function needsSandbox({ file, main }: Plans): boolean {
  return (
    main.nodes.some(({ expressions }) => expressions.length > 0) ||
    file.flows.some(({ nodes }) => nodes.some(({ kind }) => kinds.get(kind)?.scripts !== undefined))
  );
}

export function useNeedsSandbox(): boolean {
  return useStore(analysisStore, ({ program }) => needsSandbox(program));
}

/** Loads what a run needs while the page is idle. If that fails, the run itself tries again and says why. */
export function warmUp(withSandbox: boolean): () => void {
  const load = async (): Promise<void> => {
    await import('../../workspace/runs/launch.ts');
    if (withSandbox) (await import('../../adapters/sandbox/browser.ts')).warmUp();
  };
  const start = (): void => void load().catch(() => undefined);
  // Safari has no requestIdleCallback.
  const timer = setTimeout(() => (window.requestIdleCallback ?? setTimeout)(start), 1000);
  return () => clearTimeout(timer);
}
