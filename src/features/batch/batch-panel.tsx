import type { ReactNode } from 'react';
import { batches } from '../../storage/batches.ts';
import { useFlow } from '../editor/document.ts';
import { useQuery } from '../editor/use-query.ts';
import { BatchView } from './batch-view.tsx';

import { Setup } from './setup.tsx';

export function BatchPanel(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const stored = useQuery(batches, () => batches.list(flowId), flowId);

  if (!stored) return null;
  return stored[0] ? <BatchView key={stored[0].id} record={stored[0]} /> : <Setup />;
}
