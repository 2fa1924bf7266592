import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { write } from '../../storage/transaction.ts';
import { putIncoming, repointCalls } from './incoming.ts';
import { placeFlows } from './place.ts';
import { asDraft, flowNamer, flowTables, putDraft } from './records.ts';
import { updateFlow } from './update.ts';

export interface Added {
  /** Of the file's first flow. */
  id: string;
  /** The library had all of it already. */
  known: boolean;
  /** The names of subflows that came as copies, because the library has another under the same id. */
  copies: string[];
}

/**
 * Adds a file's flows, all or none. Nothing local changes, unless `replace` hands over the first flow's draft, or
 * `update` every flow that the library shares with the file.
 */
export function addFile(file: FlowFile, { untrusted = false, replace = false, update = false } = {}): Promise<Added> {
  const [main] = file.flows;
  const replaces = replace && !file.flows.some(({ id, published }) => published && id === main.id);
  const overwrites = (id: string): boolean => update || (replaces && id === main.id);

  return write(flowTables, async (transaction) => {
    const { local, groups, unpinned, copyIds, numbers } = await placeFlows(transaction, file, overwrites);
    const repoint = (flow: Flow): Flow => repointCalls(flow, copyIds, numbers);
    const overwritten = groups.filter(({ id }) => local.has(id) && overwrites(id));
    for (const group of overwritten) {
      const record = local.get(group.id)!;
      if (update)
        await updateFlow(transaction, record, group, { repoint, numbers, untrusted, unpinned: unpinned.has(group.id) });
      else await putDraft(transaction, asDraft(repoint(main)), { untrusted, trashedAt: undefined }, record);
    }

    const copies: string[] = [];
    const freeName = flowNamer([...local.values()]);
    const now = Date.now();
    const added = groups.filter(({ id }) => !local.has(copyIds.get(id) ?? id));
    for (const group of added) {
      const id = copyIds.get(group.id) ?? group.id;
      const name = id === group.id ? undefined : freeName((group.draft ?? group.published.at(-1)!).name);
      if (name && group.id !== main.id && local.has(group.id)) copies.push(name);
      const adapt = (flow: Flow): Flow => ({ ...repoint(flow), id, name: name ?? flow.name });
      await putIncoming(transaction, group, adapt, { untrusted, updatedAt: group.id === main.id ? now : now - 1 });
    }
    return { id: copyIds.get(main.id) ?? main.id, known: added.length + overwritten.length === 0, copies };
  });
}
