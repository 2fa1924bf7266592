import type { Program } from '../../core/flow/program.ts';
import { isUntrusted } from '../../storage/flows.ts';

/** Before a flow or subflow from outside first runs, shows what it can reach. False if the user backs out. */
export async function confirmTrust({ file }: Program): Promise<boolean> {
  const ids = [...new Set(file.flows.map(({ id }) => id))];
  // When storage cannot say, it is safer to ask.
  const flags = await Promise.all(ids.map((id) => isUntrusted(id).catch(() => true)));
  const untrusted = ids.filter((_id, index) => flags[index]);
  return untrusted.length === 0 || (await import('./review.ts')).review(file, untrusted);
}
