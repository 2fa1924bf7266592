import { reach } from '../../../core/flow/graph.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { newId } from '../../../core/new-id.ts';
import { flows, isPublished, restoreRecord } from '../../../storage/flows.ts';
import { write } from '../../../storage/transaction.ts';
import { asDraft, callsOf, flowTables, flowNamer, putDraft } from '../records.ts';
import { calledIds, groupById, hasDraft, hasVersions, numberOf, putIncoming, type Incoming } from './incoming.ts';
import { repointCalls } from './repoint.ts';

export interface Added {
  /** Of the file's first flow. */
  id: string;
  /** The library had all of it already. */
  known: boolean;
  /** The names of subflows that came as copies, because the library has another under the same id. */
  copies: string[];
}

/**
 * Adds a file's flows, all or none. A flow that the library holds unchanged is reused. Any other whose id is taken, or
 * is called by a local flow, gets a new id, so that nothing local changes, unless `replace` hands over the first draft.
 */
export function addFile(file: FlowFile, { untrusted = false, replace = false } = {}): Promise<Added> {
  const groups = groupById(file);
  const main = groups[0]!;
  const calls = file.flows.flatMap((flow) => callsOf(flow).map((call) => ({ ...call, caller: flow.id })));
  const unpinned = new Set(calls.filter(({ version }) => !version).map(({ id }) => id));
  const callers = new Map<string, string[]>();
  for (const { id, caller } of calls) (callers.get(id) ?? callers.set(id, []).get(id)!).push(caller);

  return write(flowTables, async (transaction) => {
    const records = (await transaction(flows).list()).map(restoreRecord);
    const local = new Map(records.map((record) => [record.id, record]));
    const called = calledIds(records);
    const replaced = replace && main.published.length === 0 ? local.get(main.id) : undefined;

    async function isHeld({ id, draft, published }: Incoming): Promise<boolean> {
      const record = local.get(id)!;
      if (record.trashedAt || (draft && !(await hasDraft(transaction, draft)))) return false;
      const latest = published.at(-1);
      if (!latest) return true;
      const answersAlike = !unpinned.has(id) || record.versions.at(-1)?.version === numberOf(latest);
      return isPublished(record) && answersAlike && hasVersions(transaction, published);
    }

    const clashing: string[] = [];
    for (const group of groups)
      if (local.has(group.id) ? !(await isHeld(group)) : called.has(group.id)) clashing.push(group.id);
    // A local flow is no longer the one in the file once that calls a copy.
    const moved = reach(clashing, (id) => (callers.get(id) ?? []).filter((caller) => local.has(caller)));
    const ids = new Map([...moved].filter((id) => id !== replaced?.id).map((id) => [id, newId()]));

    const copies: string[] = [];
    const now = Date.now();
    const added = groups.filter(({ id }) => ids.has(id) || !local.has(id));
    for (const [index, group] of added.entries()) {
      const id = ids.get(group.id) ?? group.id;
      const nameOf = ({ name }: Flow): string => (id === group.id ? name : flowNamer(records)(name));
      if (group !== main && local.has(group.id)) copies.push(nameOf(group.draft ?? group.published.at(-1)!));
      const adapt = (flow: Flow): Flow => ({ ...repointCalls(flow, ids), id, name: nameOf(flow) });
      await putIncoming(transaction, group, adapt, { untrusted, updatedAt: now - index });
    }
    if (replaced)
      await putDraft(
        transaction,
        asDraft(repointCalls(main.draft!, ids)),
        { untrusted, trashedAt: undefined },
        replaced,
      );
    return { id: ids.get(main.id) ?? main.id, known: added.length === 0 && !replaced, copies };
  });
}
