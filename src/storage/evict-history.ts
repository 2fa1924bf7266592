import { bytesOf, deleteOldest, runs } from './runs.ts';

/** Frees the older half of what is not starred. False when nothing is left to free. */
export async function evictHistory(): Promise<boolean> {
  const spare = (await runs.list()).filter(({ starred }) => !starred);
  return (await deleteOldest(bytesOf(spare) / 2)) > 0;
}
