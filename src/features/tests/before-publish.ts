import type { Flow } from '../../core/flow/types.ts';

export async function offerTestsBeforePublish(_flow: Flow): Promise<boolean> {
  return true;
}
