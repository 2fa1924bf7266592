import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { flows, isPublished, restoreRecord, type FlowRecord } from '../../../storage/flows.ts';
import type { Stored } from '../../../storage/table.ts';
import type { Transaction } from '../../../storage/transaction.ts';
import { callsOf } from '../records.ts';
import { calledIds, groupById, hasDraft, hasVersions, numberOf, type Incoming } from './incoming.ts';
import { repointCalls } from './repoint.ts';

/** Where a file's flows go in the library. */
export interface Placement {
  local: Map<string, Stored<FlowRecord>>;
  /** Each after those that it calls, as far as cycles allow. */
  groups: Incoming[];
  /** The ids that the file calls without naming a version. */
  unpinned: Set<string>;
  /** The flows that cannot keep their id, with the id of their copy, which an earlier import may have made. */
  copyIds: Map<string, string>;
}

/**
 * A flow keeps its id if the library holds it unchanged, or neither has nor calls that id, or it `overwrites` the local
 * one. Any other becomes a copy, so that nothing local changes.
 */
export async function placeFlows(
  transaction: Transaction,
  file: FlowFile,
  overwrites: (id: string) => boolean = () => false,
): Promise<Placement> {
  const records = (await transaction(flows).list()).map(restoreRecord);
  const local = new Map(records.map((record) => [record.id, record]));
  const groups = calleesFirst(groupById(file));
  const called = calledIds(records);
  const unpinned = new Set(file.flows.flatMap(callsOf).flatMap(({ id, version }) => (version ? [] : id)));
  const copyIds = new Map<string, string>();

  async function fits(group: Incoming): Promise<boolean> {
    const id = copyIds.get(group.id) ?? group.id;
    const record = local.get(id);
    if (id !== group.id && groups.some((other) => other.id === id)) return false;
    if (!record) return !called.has(id);
    if (overwrites(id)) return true;
    const adapt = (flow: Flow): Flow => ({
      ...repointCalls(flow, copyIds),
      id,
      name: id === group.id ? flow.name : record.name,
    });
    if (record.trashedAt || (group.draft && !(await hasDraft(transaction, adapt(group.draft))))) return false;
    const latest = group.published.at(-1);
    if (!latest) return true;
    const answersAlike = !unpinned.has(group.id) || record.versions.at(-1)?.version === numberOf(latest);
    return isPublished(record) && answersAlike && hasVersions(transaction, group.published.map(adapt));
  }

  // A flow that moves changes its callers, and in a cycle some of those have been placed already.
  const tries = new Map<string, number>();
  for (let moved = true; moved;) {
    moved = false;
    for (const group of groups) {
      while (!(await fits(group))) {
        const number = (tries.get(group.id) ?? 0) + 1;
        tries.set(group.id, number);
        copyIds.set(group.id, `${group.id}-copy${number}`);
        moved = true;
      }
    }
  }
  return { local, groups, unpinned, copyIds };
}

function calleesFirst(groups: Incoming[]): Incoming[] {
  const left = new Map(groups.map((group) => [group.id, group]));
  const ordered: Incoming[] = [];
  function visit({ id }: { id: string }): void {
    const group = left.get(id);
    if (!group) return;
    left.delete(id);
    [group.draft ?? [], group.published].flat().flatMap(callsOf).forEach(visit);
    ordered.push(group);
  }
  groups.forEach(visit);
  return ordered;
}
