import { reach } from '../../../core/flow/graph.ts';
import { restoreFlow } from '../../../core/flow/restore.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { newId } from '../../../core/new-id.ts';
import { drafts, flows, isPublished, parseDraft, restoreRecord, type FlowRecord } from '../../../storage/flows.ts';
import { write, type Transaction } from '../../../storage/transaction.ts';
import { versionId, versions } from '../../../storage/versions.ts';
import { asDraft, callsOf, flowTables, flowNamer, putDraft, putVersion } from '../records.ts';
import { sameBehaviour, sameJson } from '../same-flow.ts';
import { repointCalls } from './repoint.ts';

/** What a file holds under one id. */
export interface Incoming {
  id: string;
  draft?: Flow;
  /** Oldest first. */
  published: Flow[];
}

export const numberOf = ({ version = 1 }: Flow): number => version;

function groupById(file: FlowFile): Incoming[] {
  const groups = new Map<string, Incoming>();
  for (const flow of file.flows) {
    const group = groups.get(flow.id) ?? { id: flow.id, published: [] };
    groups.set(flow.id, group);
    if (flow.published) group.published.push(flow);
    else group.draft = flow;
  }
  for (const { published } of groups.values()) published.sort((a, b) => numberOf(a) - numberOf(b));
  return [...groups.values()];
}

/** Every id that a local flow calls, whether or not such a flow exists. */
export function calledIds(records: FlowRecord[]): Set<string> {
  const calls = records.flatMap((record) => [record, ...record.versions].flatMap(({ calls }) => calls));
  return new Set(calls.map(({ id }) => id));
}

/** False also where the local one is damaged. */
async function holds(check: () => Promise<boolean>): Promise<boolean> {
  return check().catch(() => false);
}

export function hasDraft(transaction: Transaction, draft: Flow): Promise<boolean> {
  return holds(async () => sameJson(parseDraft((await transaction(drafts).get(draft.id))?.text), asDraft(draft)));
}

export async function hasVersions(transaction: Transaction, published: Flow[]): Promise<boolean> {
  const has = (flow: Flow): Promise<boolean> =>
    holds(async () => {
      const stored = await transaction(versions).get(versionId(flow.id, numberOf(flow)));
      return sameBehaviour(restoreFlow(stored?.flow), flow);
    });
  return (await Promise.all(published.map(has))).every(Boolean);
}

/** Writes a flow that is new to the library. One that came only as published versions gets the latest as its draft. */
export async function putIncoming(
  transaction: Transaction,
  { draft, published }: Incoming,
  adapt: (flow: Flow) => Flow,
  details: Partial<FlowRecord>,
): Promise<void> {
  const entries = await Promise.all(published.map((flow) => putVersion(transaction, adapt(flow), numberOf(flow))));
  const dates = new Map(details.versions?.map(({ version, at }) => [version, at]));
  const dated = entries.map((entry) => ({ ...entry, at: dates.get(entry.version) ?? entry.at }));
  const record = { ...details, published: entries.length > 0 && details.published !== false, versions: dated };
  await putDraft(transaction, asDraft(adapt(draft ?? published.at(-1)!)), record);
}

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
