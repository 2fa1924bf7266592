import type { Json } from '../core/json.ts';
import { Table } from './table.ts';

/** Stands in for a node's output while its flow is developed. Kept beside the flow, so it is never published or exported. */
export interface PinRecord {
  id: string;
  /** The flow's id. */
  ownerId: string;
  nodeId: string;
  output: Json;
}

export const pins = new Table<PinRecord>('pins');
