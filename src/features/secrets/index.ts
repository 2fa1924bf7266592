import type { FlowFile } from '../../core/flow/types.ts';

export async function warnOfCopiedSecrets(file: FlowFile): Promise<void> {
  (await import('./review.ts')).warnOfCopiedSecrets(file);
}
