import type { FlowNode } from '../core/flow/types.ts';

interface Labelled {
  label: string;
  hint?: string;
}

/** A control for one key of `config`. */
interface Keyed extends Labelled {
  key: string;
}

export interface Choice {
  value: string;
  label: string;
}

/** What each type of control is told. The inspector has one component for each. */
export interface Controls {
  /** Text with references, or without them if `plain`. */
  text: Keyed & { lines?: number; placeholder?: string; plain?: boolean };
  /** JSON with references. It stays text unless the file had it as a value. */
  json: Keyed & { placeholder?: string };
  code: Keyed & { placeholder?: string };
  /** `scale` is how many stored units make a shown one: 1000 shows milliseconds as seconds. */
  number: Keyed & { min?: number; max?: number; integer?: boolean; scale?: number; placeholder?: string };
  switch: Keyed;
  choice: Keyed & { choices: Choice[] };
  /** Names and values. With `headers`, those that a browser will not send are pointed out. */
  pairs: Keyed & { add: string; headers?: boolean };
  /** A list of typed fields. */
  fields: Keyed;
  /** A JSON Schema, as typed fields or as text. */
  schema: Keyed;
  /** Named ports, each taken by rules or by code. */
  branches: Keyed & { operators: (Choice & { unary?: boolean })[] };
  /** One input that the kind declares. */
  input: Labelled & { name: string; lines?: number; placeholder?: string };
  /** Every input that has no control of its own. */
  inputs: Labelled & { add?: string };
  /** The nodes that this one calls: its tools, or its body. */
  uses: Labelled;
  /** `connection` and `model`. */
  model: Labelled;
  /** A server's address. With `curl`, a pasted cURL command fills in the whole request. */
  url: Keyed & { placeholder: string; curl?: boolean };
  /** Also takes over a secret that is typed into the node's URL, query or headers. */
  credential: Keyed;
  knowledgeBase: Keyed;
  /** A published flow's id, and the keys of its name and its pinned version. A new one is made of `starter`'s kinds. */
  subflow: Keyed & { nameKey: string; versionKey: string; starter: [trigger: string, ending: string] };
  /** The name of one of the command's MCP servers, or none. */
  localServer: Keyed;
  /** The names of an MCP server's tools. The server is the one in `url`, `credential` and `timeoutMs`. */
  serverTools: Keyed;
}

export type Control<Type extends keyof Controls = keyof Controls> = { [T in Type]: { type: T } & Controls[T] }[Type];

/** False leaves a control out. */
export interface Form {
  main: (Control | false)[];
  advanced?: (Control | false)[];
  /** A choice in `main` comes first: until it is made, the settings that all nodes share are hidden too. */
  undecided?: boolean;
}

export interface Situation<Config> {
  node: FlowNode;
  /** Parsed, with defaults. */
  config: Config;
  /** It is an agent's tool and not also a step. */
  onlyTool: boolean;
}

/** What the inspector shows for a kind. Each kind's `settings.ts` exports one as `settings`; it is called on rendering. */
export type KindSettings<Config = unknown> = (situation: Situation<Config>) => Form;

/** A control for a whole number from `min` up. */
export function wholeNumber(key: string, label: string, min: number, more?: Partial<Controls['number']>): Control {
  return { type: 'number', key, label, min, integer: true, ...more };
}
