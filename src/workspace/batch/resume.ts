import { batches } from '../../storage/batches.ts';
import { goOnWithEvaluation } from '../evaluation/run-evaluation.ts';
import { unfinished } from './batch.ts';
import { runBatch } from './run-batch.ts';

/** Goes on with the batch or evaluation of this id. */
export async function resumeBatch(id: string): Promise<void> {
  const record = await batches.get(id);
  await (record ? runBatch(record, unfinished) : goOnWithEvaluation(id));
}
