import type { Flow } from '../../../core/flow/types.ts';
import { newId } from '../../../core/new-id.ts';
import { backedUpTables, type Backup } from '../../../storage/backup.ts';
import { holdLoosely } from '../../../storage/file-holds.ts';
import { flows, parseDraft, restoreRecord, type DraftRecord, type FlowRecord } from '../../../storage/flows.ts';
import { write, type Transaction } from '../../../storage/transaction.ts';
import { parseVersion, type VersionRecord } from '../../../storage/versions.ts';
import {
  calledIds,
  hasDraft,
  hasVersions,
  numberOf,
  putIncoming,
  repointCalls,
  type Incoming,
} from '../../../workspace/library/incoming.ts';
import { flowTables } from '../../../workspace/library/records.ts';
import { withCopiesOfDiverged } from './conversations.ts';
import { t } from './messages.ts';

export type BackedUpFlow = Incoming & { record: FlowRecord };

/** A backup's flows, validated and migrated, and the names of the drafts and versions that were not valid. */
export function flowsIn(backup: Backup): { found: BackedUpFlow[]; damaged: string[] } {
  const damaged: string[] = [];
  const groups = new Map(
    backup.flows
      .map(restoreRecord)
      .map((record): [string, BackedUpFlow] => [record.id, { id: record.id, record, published: [] }]),
  );
  function take(id: string, label: string, add: (group: BackedUpFlow) => unknown): void {
    // A draft has no record if it could never be stored, or if the browser could not read its record.
    const group = groups.get(id) ?? {
      id,
      record: restoreRecord({ id, name: id, updatedAt: Date.now() }),
      published: [],
    };
    groups.set(id, group);
    try {
      add(group);
    } catch {
      damaged.push(`${group.record.name}${label}`);
    }
  }
  for (const { id, text } of backup.drafts as unknown as DraftRecord[])
    take(id, '', (group) => (group.draft = { ...parseDraft(text), id }));
  for (const version of backup.versions as unknown as VersionRecord[])
    take(version.ownerId, ` v${version.id.split('@').at(-1)}`, ({ id, published }) =>
      published.push({ ...parseVersion(version), id }),
    );
  const drafted = new Set(backup.drafts.map(({ id }) => id));
  for (const { id, record } of groups.values()) if (!drafted.has(id)) damaged.push(record.name);
  for (const { published } of groups.values()) published.sort((a, b) => numberOf(a) - numberOf(b));
  return { found: [...groups.values()].filter(({ draft, published }) => draft ?? published[0]), damaged };
}

/** Adds what the library lacks, all or nothing, and overwrites nothing. Gives the number of flows added. */
export function restoreBackup(backup: Backup, found: BackedUpFlow[]): Promise<number> {
  // A sweep that is under way may have chosen one of these files already.
  for (const { id } of backup.files) holdLoosely(id);
  return write([...backedUpTables, 'tests'], async (transaction) => {
    const added = await addFlows(transaction, found);
    for (const name of backedUpTables) {
      if ((flowTables as readonly string[]).includes(name)) continue;
      const store = transaction({ name });
      const present = new Set(await store.ids());
      const records = name === 'conversations' ? withCopiesOfDiverged(backup[name], present) : backup[name];
      // A pin changes what a flow does, so none is added to a flow that was here.
      const missing = records.filter(({ id, ownerId }) => !present.has(id) && (name !== 'pins' || added.has(ownerId!)));
      await Promise.all(missing.map(store.put));
    }
    return added.size;
  });
}

/** The same state of a flow always gets the same id, so that restoring twice adds it once. */
function copyIdOf({ id, record, published }: BackedUpFlow, withVersions: boolean): string {
  return `${id}-${record.stamp.slice(-6)}-${withVersions ? published.length : 0}`;
}

async function addFlows(transaction: Transaction, found: BackedUpFlow[]): Promise<Set<string>> {
  const records = (await transaction(flows).list()).map(restoreRecord);
  const local = new Set(records.map(({ id }) => id));
  const called = calledIds(records);
  // An earlier restore of this backup may have pointed its flows at copies.
  const copies = found.map((group): [string, string] => [group.id, copyIdOf(group, true)]);
  const earlier = new Map(copies.filter(([, id]) => local.has(id)));
  const asRestored = (flow: Flow): Flow => repointCalls(flow, earlier);
  const moved = new Map<string, string>();
  const toAdd = new Map<string, BackedUpFlow>();
  for (const group of found) {
    if (!local.has(group.id)) {
      toAdd.set(group.id, group);
      continue;
    }
    const { draft, published } = group;
    const sameVersions =
      (await hasVersions(transaction, published)) || (await hasVersions(transaction, published.map(asRestored)));
    const sameDraft =
      !draft || (await hasDraft(transaction, draft)) || (await hasDraft(transaction, asRestored(draft)));
    if (sameVersions && sameDraft) continue;
    const wanted = copyIdOf(group, !sameVersions);
    const id = called.has(wanted) && !local.has(wanted) ? newId() : wanted;
    if (!sameVersions) moved.set(group.id, id);
    if (!local.has(id)) toAdd.set(id, sameVersions ? { ...group, published: [] } : group);
  }

  const writes = [...toAdd].map(([id, group]) => {
    const adapt = (flow: Flow): Flow => ({
      ...repointCalls(flow, moved),
      id,
      name: id === group.id ? flow.name : t('copyName', { name: flow.name }),
    });
    const { folder, trashedAt, updatedAt, versions, published = false } = group.record;
    return putIncoming(transaction, group, adapt, {
      folder,
      trashedAt,
      updatedAt,
      versions,
      published,
      untrusted: true,
    });
  });
  await Promise.all(writes);
  return new Set(toAdd.keys());
}
