import { fileVersion } from '../../core/flow/schema.ts';
import type { Flow } from '../../core/flow/types.ts';
import { flows, restoreRecord, type FlowRecord } from '../../storage/flows.ts';
import { putNext } from '../../storage/table.ts';
import { write, type Transaction } from '../../storage/transaction.ts';
import { versionId, versions } from '../../storage/versions.ts';
import { asDraft, callsOf, flowTables, putDraft } from './records.ts';

/** Publishes a flow without its tests and evaluation. The number is chosen inside the transaction, so no two tabs share one. */
export function addVersion({ tests, evaluation, ...flow }: Flow): Promise<number> {
  return write(flowTables, async (transaction) => {
    const stored = await transaction(flows).get(flow.id);
    const record = restoreRecord(stored ?? (await putDraft(transaction, asDraft({ ...flow, tests, evaluation }))));
    const entry = await putVersion(transaction, flow, await nextVersion(transaction, flow.id));
    await putNext(
      transaction(flows),
      { ...record, published: true, trashedAt: undefined, versions: [...record.versions, entry] },
      record,
    );
    return entry.version;
  });
}

/**
 * The next free version number. It is read from the stored versions, since the record's list of them may be damaged.
 */
export async function nextVersion(transaction: Transaction, flowId: string): Promise<number> {
  const taken = (await transaction(versions).ids(flowId)).map((id) => Number(id.split('@').at(-1)) || 0);
  return Math.max(0, ...taken) + 1;
}

/** Stores a version, and gives the entry that lists it in the flow's record. */
export async function putVersion(
  transaction: Transaction,
  flow: Flow,
  version: number,
): Promise<FlowRecord['versions'][number]> {
  const record = {
    id: versionId(flow.id, version),
    ownerId: flow.id,
    fileVersion,
    flow: { ...flow, published: true, version },
  };
  await putNext(transaction(versions), record);
  return { version, at: Date.now(), calls: callsOf(flow) };
}
