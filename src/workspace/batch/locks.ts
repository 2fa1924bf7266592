import { FlowError } from '../../core/failure.ts';
import { holding } from '../runs/locks.ts';
import { inBackground } from '../runs/store.ts';
import { errors } from './errors.ts';
import { runningBatchesStore } from './running.ts';

/** The tab that a reload replaces may hold the lock a moment longer. */
const lockWaitMs = 1500;

/** Only one tab at a time may work on a batch. */
export async function withBatchLock(
  batchId: string,
  work: () => Promise<void>,
  refusal = errors.elsewhere(),
): Promise<void> {
  const signal = AbortSignal.timeout(lockWaitMs);
  try {
    await holding(`tabloom-batch-${batchId}`, work, { signal });
  } catch (error) {
    throw error === signal.reason ? new FlowError(refusal) : error;
  }
}

/** Does the work of a batch or an evaluation so that Stop reaches it, and a reload goes on with it. */
export async function whileRunning(id: string, work: (abort: AbortController) => Promise<void>): Promise<void> {
  if (runningBatchesStore.getState().includes(id)) return;
  runningBatchesStore.setState((ids) => [...ids, id], true);
  try {
    const abort = new AbortController();
    await inBackground(abort, () => work(abort));
  } finally {
    runningBatchesStore.setState((ids) => ids.filter((other) => other !== id), true);
  }
}
