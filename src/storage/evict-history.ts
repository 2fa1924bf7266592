import { errors, lossStore } from './errors.ts';
import { bytesOf, deleteOldest, runs, describeRuns } from './runs.ts';
import { sweepFiles } from './sweep-files.ts';
import { read, type Keyed } from './transaction.ts';
import { waitingRunIds, waitingRuns } from './waiting.ts';

// Loaded on demand by `write`, which the tables of runs themselves depend on.

/**
 * Makes room for `wanted`, which did not fit, by deleting the older half of the runs that are neither starred nor
 * waiting. Deletes nothing, and gives false, if deleting all of them would not be enough.
 */
export async function evictHistory(wanted: readonly Keyed[]): Promise<boolean> {
  // These may be the files of the runs that the last try deleted.
  if ((await sweepFiles().catch(() => 0)) > 0) return true;
  const keptIds = [...wanted.map(({ id }) => id), ...(await read([waitingRuns.name], waitingRunIds))];
  const spare = bytesOf((await runs.list()).filter(({ id, starred }) => !starred && !keptIds.includes(id)));
  if (spare < JSON.stringify(wanted).length) return false;
  const deleted = await deleteOldest(spare / 2, keptIds);
  if (deleted.length > 0) lossStore.setState(errors.madeRoom({ runs: await describeRuns(deleted) }), true);
  return deleted.length > 0;
}
