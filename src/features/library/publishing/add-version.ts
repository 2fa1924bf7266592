import type { Flow } from '../../../core/flow/types.ts';
import { flows, restoreRecord } from '../../../storage/flows.ts';
import { putNext } from '../../../storage/table.ts';
import { write } from '../../../storage/transaction.ts';
import { versions } from '../../../storage/versions.ts';
import { asDraft, flowTables, putDraft, putVersion } from '../records.ts';

/** Publishes a flow without its saved tests. The number is chosen inside the transaction, so no two tabs share one. */
export function addVersion({ tests, ...flow }: Flow): Promise<number> {
  return write(flowTables, async (transaction) => {
    const stored = await transaction(flows).get(flow.id);
    const record = restoreRecord(stored ?? (await putDraft(transaction, asDraft({ ...flow, tests }))));
    // From the versions themselves: the record's list of them may be damaged.
    const taken = (await transaction(versions).ids(flow.id)).map((id) => Number(id.split('@').at(-1)) || 0);
    const entry = await putVersion(transaction, flow, Math.max(0, ...taken) + 1);
    await putNext(
      transaction(flows),
      { ...record, published: true, trashedAt: undefined, versions: [...record.versions, entry] },
      record,
    );
    return entry.version;
  });
}
