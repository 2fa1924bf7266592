import { useEffect } from 'react';
import { useStore } from 'zustand';
import type { FlowFile } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { analysisStore } from '../../workspace/analysis.ts';

function needsSandbox({ flows }: FlowFile): boolean {
  return flows.some(({ nodes }) => nodes.some(({ kind }) => kinds.get(kind)?.scripts));
}

/** Loads the sandbox while the page is idle, if the flow needs it. If that fails, the run tries again and says why. */
export function useWarmSandbox(): void {
  const isNeeded = useStore(analysisStore, ({ program }) => needsSandbox(program.file));
  useEffect(() => {
    if (!isNeeded) return;
    const load = (): void =>
      void import('../../adapters/sandbox/browser.ts').then(({ warmUp }) => warmUp()).catch(() => undefined);
    // Safari has no requestIdleCallback.
    const timer = setTimeout(() => (window.requestIdleCallback ?? setTimeout)(load), 1000);
    return () => clearTimeout(timer);
  }, [isNeeded]);
}
