import type { ReactNode } from 'react';
import { create } from 'zustand';
import { batches, type BatchRecord } from '../../storage/batches.ts';
import { Select } from '../../ui/controls/select.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { loadBatch, type Batch } from '../../workspace/batch/batch.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { BatchView } from './batch-view.tsx';
import { t } from './messages.ts';
import { Setup } from './setup.tsx';

const newBatch = 'new';

/** By flow: the id of the batch to show, or `newBatch`. Kept while the user looks at another tab of the drawer. */
const useChosen = create<Record<string, string>>(() => ({}));

interface Listing {
  records: BatchRecord[];
  shown?: { record: BatchRecord; batch: Batch };
}

async function listBatches(flowId: string, chosen: string | undefined): Promise<Listing> {
  const records = (await batches.list(flowId)).sort((a, b) => (b.startedAt ?? 0) - (a.startedAt ?? 0));
  const record = chosen === newBatch ? undefined : (records.find(({ id }) => id === chosen) ?? records[0]);
  return { records, shown: record && { record, batch: await loadBatch(record.id) } };
}

function labelOf({ name, startedAt }: BatchRecord): string {
  return startedAt ? `${name} · ${formatDateTime(startedAt)}` : t('earlier');
}

export function BatchPanel(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const chosen = useChosen((byFlow) => byFlow[flowId]);
  const choose = (id: string): void => useChosen.setState({ [flowId]: id });
  const listing = useQuery(batches, () => listBatches(flowId, chosen), `${flowId} ${chosen}`);

  if (!listing) return null;
  const { records, shown } = listing;
  return (
    <>
      {records.length > (shown ? 1 : 0) && (
        <div className="shrink-0 border-b px-3 py-2">
          <Select
            aria-label={t('batches')}
            value={shown?.record.id}
            placeholder={t('new')}
            options={records.map((record) => ({ value: record.id, label: labelOf(record) }))}
            onChange={choose}
          />
        </div>
      )}
      {shown ? (
        <BatchView key={shown.record.id} {...shown} onNew={() => choose(newBatch)} />
      ) : (
        <Setup onStored={choose} />
      )}
    </>
  );
}
