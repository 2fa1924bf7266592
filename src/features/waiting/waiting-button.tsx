import type { ReactNode } from 'react';
import { waitingRuns } from '../../storage/waiting.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { useQuery } from '../editor/index.ts';

const WaitingList = onDemand(async () => (await import('./waiting-list.tsx')).WaitingList);

/** A batch can come to wait thousands of times a minute, and each look reads every id. */
const lookMs = 150;

const throttled = {
  watch(onChange: () => void): () => void {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const unwatch = waitingRuns.watch(() => (timer ??= setTimeout(() => ((timer = undefined), onChange()), lookMs)));
    return () => (unwatch(), clearTimeout(timer));
  },
};

/** In the top bar for as long as a run of any flow waits. */
export function WaitingButton(): ReactNode {
  // When storage is gone, that has its own notice.
  const ids = useQuery(throttled, () => waitingRuns.ids().catch(() => []));
  return ids?.length ? <WaitingList ids={ids} /> : null;
}
