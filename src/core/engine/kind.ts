import * as z from 'zod/mini';
import type { Memory, Conversation } from '../agent/conversation.ts';
import type { Transfer } from '../agent/handoff.ts';
import type { ToolSpec } from '../agent/message.ts';
import { type Failure, toFailure } from '../failure.ts';
import type { FileValue } from '../files/file.ts';
import type { FileAccess } from '../files/run-files.ts';
import type { Slot } from '../flow/json-schema.ts';
import type { FindPlan, Plan, RunnableNode } from '../flow/plan.ts';
import type { Field, FlowNode, OnError } from '../flow/types.ts';
import { isObject, type Json, type JsonObject, type Path } from '../json.ts';
import type { Expression } from '../references/expression.ts';
import type { Target } from '../references/parse.ts';
import type { Redactions } from '../references/redactions.ts';
import type { Scope } from '../references/resolve.ts';
import { Template } from '../references/template.ts';
import type { Draft } from './drafts.ts';
import type { ApprovalEffect } from './host.ts';
import type { Attempt } from './retry.ts';
import type { Span } from './span.ts';

/** Something wrong with a node. `at` leads to the field, such as `['config', 'url']`. A warning does not block a run. */
export interface Finding {
  failure: Failure;
  at: Path;
  warning?: boolean;
  /** The node fails when it runs. That blocks only if every run would end there, and otherwise warns. */
  whenRun?: boolean;
}

/** Ends the path of a finding that is about a key's name, not about its value. */
export const nameOfKey = '#name';

/** What a kind may look at before any run. */
export interface NodeSetup<Config> {
  config: Config;
  node: FlowNode;
  findPlan: FindPlan;
}

/** A path into the output of a node's body or member, or of those that lead to it: all, one by id, or one by its place among those that ran. */
export interface Handover {
  from: 'body' | { member: string } | 'incoming' | { id: string } | { place: number };
  path: Path;
}

/** What a flow was started with. */
export interface FlowStart {
  inputs: JsonObject;
  /** These stand in for the fields' own defaults. */
  defaults?: JsonObject;
  chat?: { message: string; files: FileValue[]; time: string; conversation: Conversation };
}

/** One node's request that another one run. */
export interface Call {
  role: 'tool' | 'item';
  arguments: JsonObject;
  /** Where the arguments hold, as text, a number that is an integer too large for a double. */
  integers?: Path[];
  /** More of them, that no type calls a number but that were written as one. Servers get a number, and code text. */
  untypedIntegers?: Path[];
  /** The schema that a tool's arguments were checked against. */
  parameters?: JsonObject;
  /** The arguments that are no named parameter, and passed under `additionalProperties` or `patternProperties`. */
  further?: string[];
  /** What the model passed for fixed inputs, by name. It is not among `arguments`. */
  ignored?: string[];
  /** Told when a person changes the arguments at an approval. */
  onEdit?: (edited: JsonObject) => void;
  /** Told when the node begins its work, after any approval. */
  onBegin?: () => void;
  /** The span to run under, and a key that no other call under it has. */
  under: Span;
  key: string;
  /** Which of its tools is meant, for a node that offers several. */
  offered?: string;
  /** For a tool whose result is its agent's answer: takes that as it forms. */
  draft?: Draft;
  /** For an agent that is handed the conversation. */
  transfer?: Transfer;
}

/** What a running node has at hand. */
export interface NodeContext<Config = unknown> extends Scope, NodeSetup<Config> {
  inputs: JsonObject;
  /** Where `inputs` holds, as text, a number that is an integer too large for a double. Nearly always empty. */
  readonly integers: Path[];
  /** Those and the untyped ones: all that a server gets as numbers. */
  readonly sentIntegers: Path[];
  /** What a person agreed to, for a kind with an `effect`. It is what must be sent. */
  approved: ApprovalEffect | undefined;
  /** The run's. */
  readonly redactions: Redactions;
  readonly files: FileAccess;
  span: Span;
  /** Unset for a step. */
  call: Call | undefined;
  planNode: RunnableNode;
  plan: Plan;
  start: FlowStart;
  resolve(template: Template): Json;
  text(template: Template): string;
  /** Resolves a setting in `evaluatesLater` against the values as they are now, or against another scope. */
  evaluate(template: Template, scope?: Scope): Promise<Json>;
  /** Like `sentIntegers`, for the value of a reference or an expression. `[[]]` means the value itself. */
  integersOf(source: Target | Expression): Path[];
  /** The outputs behind the live incoming edges, by node id, in file order. */
  incoming(): [id: string, output: Json][];
  callNode(node: RunnableNode, call: Call): Promise<Json>;
  /** The context that a used node has before any call, with only the fixed inputs that describing it takes. */
  preview(node: RunnableNode): NodeContext | Promise<NodeContext>;
  /** Runs its members as steps, and gives their outputs by id. */
  callMembers(): Promise<JsonObject>;
  /** Runs a subflow on this node's inputs. */
  callFlow(plan: Plan, wait: boolean): Promise<Json>;
  /** Runs `attempt` under the node's `retry` setting. */
  retry<T>(span: Span, attempt: Attempt<T>): Promise<T>;
  /** Only a step of the flow that a person is talking to has a memory. */
  memory(): Memory | undefined;
  /** Takes the text of the output named by `streams` as it forms, when it is sure to be part of the flow's answer. */
  draft(): Draft | undefined;
}

/**
 * Which of a kind's settings name something outside the flow. The trust dialog, import, export and the command know
 * what a node reaches from this alone.
 */
export interface ResourceSettings<Key = string> {
  /** The parts of a request to a server. Each may hold `{{credentials.NAME}}`. */
  url?: Key;
  query?: Key;
  headers?: Key;
  body?: Key;
  /** The credential that the request is sent with. */
  credential?: Key;
  /** The name of the local MCP server that it uses in place of a URL. */
  localServer?: Key;
  /** The connection and the model that it asks. */
  connection?: Key;
  model?: Key;
  /** The id of the knowledge base that it searches. */
  knowledgeBase?: Key;
  /** The id and the version of the published flow that it calls. */
  subflow?: Key;
  version?: Key;
  /** The scope of the state that it reads or writes. */
  stateScope?: Key;
}

export interface NodeKind<Config = unknown, Key extends string = string> {
  kind: string;
  /** A schema of `zod` or `zod/mini`. Must accept `{}`: every setting has a default or is optional. */
  config: z.core.$ZodType<Config>;
  /** Returns the output, or throws. A promise only if it must wait: the scheduler is quicker without. */
  run(context: NodeContext<Config>): Json | Promise<Json>;

  /** The inputs it asks for, which are also its default parameters as a tool. */
  inputs?(setup: NodeSetup<Config>): Slot[];
  /** The parts of its output; undefined when only a run can tell. */
  outputs?(setup: NodeSetup<Config>): Slot[] | undefined;
  problems?(setup: NodeSetup<Config>): Finding[];
  /** The scripts that it runs, each of which gets all of its inputs. */
  scripts?(config: Config): { code: string; at: Path; mayBeSkipped?: boolean }[];
  /** The settings that it compares by size, which only numbers and dates have. */
  measures?(config: Config): { template: Template; at: Path }[];
  /** The setting that leaves its output empty in every run, if one does. */
  emptiedBy?(config: Config): Path | undefined;
  /** The settings that its other settings leave without effect. The form hides them, so their faults do not count. */
  unused?(config: Config): Path[];
  /** The settings that it reads with `evaluate`. They see its body. The expressions in all others are evaluated before it runs. */
  evaluatesLater?: Key[];
  resources?: ResourceSettings<Key>;
  /** Where it keeps text that is written for a model. An evaluation can try other text there. */
  prompts?: (({ section: 'config'; key: Key } | { section: 'inputs'; key: string }) & { isSystem?: boolean })[];
  /** Whether a node with these settings, as written, may change something outside the flow. */
  changesData?(config: JsonObject): boolean;
  /** Its inputs are declared by another flow, so a missing one warns rather than blocks. */
  borrowsInputs?: boolean;

  /** Starts a flow. `by` is who: several `person` triggers may stand together, the others stand alone. */
  trigger?: { by: 'person' | 'chat' | 'flow'; fields(config: Config): Field[] };
  /** Its output is part of the flow's. With `join`, two such nodes may give the same name. */
  ending?: { join?(first: Json, second: Json): Json };
  /** Never runs, and only shows a text. */
  inert?: { text(config: Config): string };
  /** Every ordinary edge names one of `ports`, and only those of the port taken are live. */
  branching?: { ports(config: Config): string[]; taken(output: Json): string };
  /** What the nodes in its `uses` are to it. */
  uses?: 'tools' | 'body' | 'members';
  /** What it calls its body with. */
  passes?: Slot[];
  /** It reads the outputs behind its incoming edges. With `passesOne`, it hands one of them on as it is. */
  merging?: { passesOne(config: Config): boolean };
  /** Where the part of its output at `path` comes from, if that is another node's output, handed on as it is. */
  handsOn?(config: Config, path: Path): Handover | undefined;
  /** The output whose text forms bit by bit. True if any may, as a subflow's do. */
  streams?: string | true;
  /** How many tokens of earlier turns it recalls in a chat. Undefined if it has no memory. */
  memoryTokens?(config: Config): number | undefined;
  /** Applies `retry` to a part of its work, instead of being run again whole. */
  retriesItself?: boolean;
  /** It puts a question to a person, so a run that reaches it may end as waiting. */
  asks?: boolean;
  /** It may pass on a question from outside. Unlike one that `asks`, it runs with nobody there too. */
  mayAsk?: boolean;

  /** As a tool, it must state `tool.parameters`. */
  needsParameters?: boolean;
  /** As a tool, it hands its arguments to a server, which applies the schema's defaults itself. */
  sendsArguments?: boolean;
  /** What `run` would do with the same context, for a person to approve. */
  effect?(context: NodeContext<Config>): ApprovalEffect;
  /** The default `onError` as a tool. */
  toolOnError?: OnError;
  /** What a model gets from its output. Default, and where this gives undefined: all of it. */
  forModel?(output: JsonObject): Json | undefined;
  /** What a person gets when its result is an agent's answer. Default, and where this gives undefined: what a model gets. */
  asAnswer?(output: JsonObject): Json | undefined;
  /** The other way: an output that gives the model `result`, which a person wrote and may be any JSON. */
  fromModel?(result: Json, earlier: JsonObject): Json;
  /** It is only ever a tool, and gives the model these instead of its own `tool` block. */
  offers?(context: NodeContext<Config>): Promise<ToolSpec[]>;
}

/** What a model gets from a node's output. A pinned one need not have the shape that the kind gives. */
export function modelResult(kind: NodeKind | undefined, output: Json): Json {
  const result = isObject(output) ? kind?.forModel?.(output) : undefined;
  return result === undefined ? output : result;
}

export type Kinds = ReadonlyMap<string, NodeKind>;

type CheckedKind<Config> = NodeKind<Config, NoInfer<keyof Config & string>>;

/** Infers the type of the settings from `config`, and checks the rest against it. */
export function defineKind<Config>(kind: CheckedKind<Config>): CheckedKind<Config> {
  return kind;
}

/** Marks a setting that may hold references. The engine checks them; the kind resolves them when it needs to. */
export function withReferences(schema: z.core.$ZodType<Json>): z.ZodMiniType<Template> {
  return z.pipe(
    schema,
    z.transform((value) => new Template(value)),
  );
}

/** What a check throws, as a finding at this place. Empty if it passes. */
export function findingsOf(at: Path, check: () => unknown): Finding[] {
  try {
    check();
    return [];
  } catch (error) {
    return [{ at, failure: toFailure(error) }];
  }
}
