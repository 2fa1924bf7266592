import type { Flow } from '../core/flow/types.ts';
import { Table } from './table.ts';

/** One published version of a flow. `ownerId` is the flow's id. */
export interface VersionRecord {
  id: string;
  ownerId: string;
  flow: Flow;
}

export const versions = new Table<VersionRecord>('versions');

/** The given published version, else the latest. */
export async function findPublished(id: string, version?: number): Promise<Flow | undefined> {
  const flows = (await versions.list(id)).map(({ flow }) => flow).sort((a, b) => b.version! - a.version!);
  return flows.find((flow) => !version || flow.version === version);
}
