import type { Flow } from '../../core/flow/types.ts';
import { flows, restoreRecord } from '../../storage/flows.ts';
import { putNext } from '../../storage/table.ts';
import { write } from '../../storage/transaction.ts';
import { saveNow } from './autosave.ts';
import { asDraft, flowTables, putDraft, putVersion } from './records.ts';

export async function publishFlow(flow: Flow): Promise<number | undefined> {
  await saveNow();
  return write(flowTables, async (transaction) => {
    const record = restoreRecord(
      (await transaction(flows).get(flow.id)) ?? (await putDraft(transaction, asDraft(flow))),
    );
    const entry = await putVersion(transaction, flow, (record.versions.at(-1)?.version ?? 0) + 1);
    await putNext(transaction(flows), { ...record, published: true, versions: [...record.versions, entry] }, record);
    return entry.version;
  });
}
