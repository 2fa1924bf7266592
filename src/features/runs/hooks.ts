import { useSyncExternalStore } from 'react';
import { useStore } from 'zustand';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { pinsStore } from '../../workspace/runs/pins.ts';
import { runsStore, type PageRun } from '../../workspace/runs/store.ts';

const never = (): (() => void) => () => undefined;

/** Renders again only when what `select` returns is another value. */
export function useRunValue<T>(run: PageRun | undefined, select: (run: PageRun) => T): T | undefined {
  return useSyncExternalStore(run?.subscribe ?? never, () => run && select(run));
}

export function useShownRun(): PageRun | undefined {
  return useStore(runsStore, ({ shown }) => shown);
}

/** A node's span in the shown run. Streamed tokens go to its iterations, so they do not render the caller. */
export function useNodeSpan(nodeId: string): SpanRecord | undefined {
  return useRunValue(useShownRun(), (run) => run.snapshot(run.trace.nodes.get(nodeId)?.key ?? ''));
}

/** The text so far of an ending node that has yet to run. */
export function useDraft(nodeId: string): string | undefined {
  return useRunValue(useShownRun(), ({ trace }) => trace.drafts.get(nodeId));
}

export function usePinned(nodeId: string): boolean {
  return useStore(pinsStore, (outputs) => outputs.has(nodeId));
}
