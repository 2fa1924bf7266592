import type { Program } from '../../core/flow/program.ts';

export async function confirmTrust(_program: Program): Promise<boolean> {
  return true;
}
