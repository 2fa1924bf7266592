import { waitingRuns, type WaitingRecord } from '../../storage/waiting.ts';
import { useQuery } from '../editor/index.ts';

/** What a run or a row waits for, in step with every tab. Null if it does not wait, and undefined until that is known. */
export function useWaitingRun(id: string): WaitingRecord | null | undefined {
  return useQuery(waitingRuns, async () => (await waitingRuns.get(id)) ?? null, id);
}
