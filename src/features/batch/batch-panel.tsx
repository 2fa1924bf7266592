import type { ReactNode } from 'react';
import { batches, type BatchRecord } from '../../storage/batches.ts';
import { useFlow } from '../editor/document.ts';
import { useQuery } from '../editor/use-query.ts';
import { BatchView } from './batch-view.tsx';
import { loadBatch, type Batch } from './batch.ts';
import { Setup } from './setup.tsx';

async function batchOf(flowId: string): Promise<{ record: BatchRecord; batch: Batch } | null> {
  const [record] = await batches.list(flowId);
  return record ? { record, batch: await loadBatch(record.id) } : null;
}

export function BatchPanel(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const stored = useQuery(batches, () => batchOf(flowId), flowId);

  if (stored === undefined) return null;
  return stored ? <BatchView key={stored.record.id} {...stored} /> : <Setup />;
}
