import { migrateFlow } from '../core/flow/migrate.ts';
import { restoreFlow } from '../core/flow/restore.ts';
import type { Flow } from '../core/flow/types.ts';
import { findRecord, isPublished, listRecords } from './flows.ts';
import { Table } from './table.ts';

/** One published version of a flow, never changed once written. `ownerId` is the flow's id. */
export interface VersionRecord {
  id: string;
  ownerId: string;
  /** The format that `flow` is in. Version 1 did not state it. */
  fileVersion?: number;
  flow: Flow;
}

/** The flow in today's format. Throws if it is damaged. */
export function parseVersion({ flow, fileVersion = 1 }: VersionRecord): Flow {
  return restoreFlow(migrateFlow(flow, fileVersion));
}

/** Its watchers also hear when a flow is unpublished, trashed or brought back. */
export const versions = new Table<VersionRecord>('versions');

export function versionId(flowId: string, version: number): string {
  return `${flowId}@${version}`;
}

/** A version, whether or not its flow is still published. A damaged one counts as missing. */
export async function loadVersion(id: string, version: number): Promise<Flow | undefined> {
  const record = await versions.get(versionId(id, version));
  try {
    return record && parseVersion(record);
  } catch {
    return undefined;
  }
}

/** The given published version, else the latest. */
export async function findPublished(id: string, version?: number): Promise<Flow | undefined> {
  const record = await findRecord(id);
  if (!record || !isPublished(record)) return undefined;
  return loadVersion(id, version ?? record.versions.at(-1)?.version ?? 1);
}

/** A version keeps the name that it was published under, but people know a flow by the one that it has now. */
export async function withCurrentName(flow: Flow): Promise<Flow> {
  return { ...flow, name: (await findRecord(flow.id))?.name ?? flow.name };
}

/** The latest version of every published flow, under the name that the flow has now. */
export async function listPublished(): Promise<Flow[]> {
  const records = (await listRecords()).filter(isPublished);
  const found = await Promise.all(records.map(({ id, versions }) => loadVersion(id, versions.at(-1)?.version ?? 1)));
  return Promise.all(found.filter((flow) => flow !== undefined).map(withCurrentName));
}
