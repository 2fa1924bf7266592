import type { FileTable } from '../files/file.ts';
import type { Json, JsonObject } from '../json.ts';

export const fieldTypes = ['text', 'number', 'boolean', 'array', 'object', 'datetime', 'file', 'files'] as const;
export type FieldType = (typeof fieldTypes)[number];

export type Field = {
  name: string;
  type: FieldType;
  required?: boolean;
  default?: Json;
  description?: string;
  options?: Json[];
  /** A visitor to a served flow may set it. */
  public?: boolean;
};

export const onErrorChoices = ['stopWorkflow', 'continueRegularOutput', 'continueErrorOutput'] as const;
export type OnError = (typeof onErrorChoices)[number];

/** Where a tool's result goes: back to the model, out as the agent's answer, or with the conversation to another agent. */
export const toolResults = ['model', 'answer', 'handoff'] as const;

export type ToolBlock = {
  name: string;
  description: string;
  parameters?: JsonObject;
  approval?: boolean;
  result?: (typeof toolResults)[number];
};

export type Position = { x: number; y: number };

export type FlowNode = {
  id: string;
  kind: string;
  name: string;
  description?: string;
  position?: Position;
  /** A group is drawn as one card. */
  folded?: boolean;
  inputs: JsonObject;
  /** As the author wrote it. The kind's schema supplies the defaults. */
  config: JsonObject;
  uses: string[];
  tool?: ToolBlock;
  onError?: OnError;
  /**
   * With `statuses`, an HTTP node tries again after only those. With `unsafe`, a change that got no answer
   * is sent again, although it may have taken effect.
   */
  retry?: { times: number; delayMs?: number; statuses?: number[]; unsafe?: boolean };
  join?: 'any' | 'all';
};

export type Edge = { from: string; to: string; port?: string };

/** What the flow's app page says before the first message. */
export type AppTexts = { title?: string; greeting?: string; suggestions?: string[] };

export type Flow = {
  id: string;
  name: string;
  description?: string;
  app?: AppTexts;
  published?: boolean;
  /** The number of a published version; 1 when unset. */
  version?: number;
  nodes: FlowNode[];
  edges: Edge[];
  /** Saved tests, which the test runner validates when it reads them. */
  tests?: JsonObject[];
  /** Checks, stubs and cases, which an evaluation validates when it reads them. */
  evaluation?: JsonObject;
};

export type FlowFile = {
  format: 'tabloom';
  version: 2;
  /** The flow that opens or runs, then the subflows it needs. */
  flows: [Flow, ...Flow[]];
  /** Knowledge bases that travel with the flow, which the knowledge adapter validates when it reads them. */
  knowledge?: JsonObject[];
  /** The bytes of the files that its saved tests refer to. */
  files?: FileTable;
};
