import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { flows, isPublished, restoreRecord, type FlowRecord } from '../../storage/flows.ts';
import type { Stored, Transaction } from '../../storage/transaction.ts';
import { versionId } from '../../storage/versions.ts';
import { calledIds, findVersion, groupById, hasDraft, numberOf, repointCalls, type Incoming } from './incoming.ts';
import { callsOf } from './records.ts';

/** Where a file's flows go in the library. */
export interface Placement {
  local: Map<string, Stored<FlowRecord>>;
  /** Each after those that it calls, as far as cycles allow. */
  groups: Incoming[];
  /** The ids that the file calls without naming a version. */
  unpinned: Set<string>;
  /** The flows that cannot keep their id, with the id of their copy, which an earlier import may have made. */
  copyIds: Map<string, string>;
  /** By `versionId`, the number that the library has for a file's version. After an update, the two can differ. */
  numbers: Map<string, number>;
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
  const numbers = new Map<string, number>();

  async function fits(group: Incoming): Promise<boolean> {
    const id = copyIds.get(group.id) ?? group.id;
    const record = local.get(id);
    for (const flow of group.published) numbers.delete(versionId(group.id, numberOf(flow)));
    if (id !== group.id && groups.some((other) => other.id === id)) return false;
    if (!record) return !called.has(id);
    if (overwrites(id)) return true;
    const adapt = (flow: Flow): Flow => ({
      ...repointCalls(flow, copyIds, numbers),
      id,
      name: id === group.id ? flow.name : record.name,
    });
    if (record.trashedAt || (group.draft && !(await hasDraft(transaction, adapt(group.draft))))) return false;
    for (const flow of group.published) {
      const mustBeLatest = flow === group.published.at(-1) && unpinned.has(group.id);
      const number = await findVersion(transaction, adapt(flow), record.versions.slice(mustBeLatest ? -1 : 0));
      if (number === undefined || !isPublished(record)) return false;
      numbers.set(versionId(group.id, numberOf(flow)), number);
    }
    return true;
  }

  // A flow that moves, or has other numbers here, changes its callers. In a cycle some of those were placed already.
  const tries = new Map<string, number>();
  for (let pass = 0, moved = true; moved; pass++) {
    moved = pass === 0;
    for (const group of groups) {
      while (!(await fits(group))) {
        const number = (tries.get(group.id) ?? 0) + 1;
        tries.set(group.id, number);
        copyIds.set(group.id, `${group.id}-copy${number}`);
        moved = true;
      }
    }
  }
  return { local, groups, unpinned, copyIds, numbers };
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
