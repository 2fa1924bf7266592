import { stateObject, type StateRequest } from '../core/engine/state.ts';
import type { Json } from '../core/json.ts';
import { Table } from './table.ts';

/** One key of a flow's `user` or `flow` state. Each is a record, so tabs that set different keys never meet. */
export interface StateRecord {
  /** The flow's id, a slash, and the user and key as JSON. */
  id: string;
  ownerId: string;
  /** Unset for `flow` scope. */
  user?: string;
  key: string;
  value: Json;
}

export const stateRecords = new Table<StateRecord>('state');

/** The page's `state` effect, for runs of one flow. */
export async function accessState(flowId: string, { user, key, value }: StateRequest): Promise<Json> {
  if (key === undefined) {
    const records = (await stateRecords.list(flowId)).filter((record) => record.user === user);
    return stateObject(records.map((record) => [record.key, record.value]));
  }
  const id = `${flowId}/${JSON.stringify([user ?? null, key])}`;
  if (value === undefined) return (await stateRecords.get(id))?.value ?? null;
  await (value === null ? stateRecords.delete(id) : stateRecords.put({ id, ownerId: flowId, user, key, value }));
  return value;
}
