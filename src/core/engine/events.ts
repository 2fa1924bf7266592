import type { Message, Usage } from '../agent/message.ts';
import type { Failure } from '../failure.ts';
import type { Json, JsonObject } from '../json.ts';
import type { EffectName, Effects, Progress } from './host.ts';

export type Status = 'succeeded' | 'failed' | 'skipped' | 'cancelled' | 'waiting';

/** What a span is about. */
export interface Subject {
  /** `flow` is the run itself, or a subflow that is not waited for. `item` is one call of a loop's body. */
  role: 'flow' | 'step' | 'iteration' | 'tool' | 'item';
  /** The name of the flow, node or tool; the number of an iteration. */
  name: string;
  flowId: string;
  /** Unset for a flow, an iteration, and a call to a tool that does not exist. */
  nodeId?: string;
  kind?: string;
  /** It is a step of a group, not of a flow. */
  member?: true;
}

export interface Ending {
  status: Status;
  output?: Json;
  error?: Failure;
  /** The port taken. Unset for ordinary edges. */
  port?: string;
  /** All that the node asked for was answered from an earlier run or try. */
  reused?: boolean;
  /** An evaluation's stub answered it. */
  stubbed?: boolean;
  /** The node did not run, because its output was pinned or edited. */
  given?: boolean;
}

type Exchange = {
  [Name in EffectName]:
    | { type: 'request'; effect: Name; request: Effects[Name]['request'] }
    | { type: 'response'; effect: Name; request: Effects[Name]['request']; response: Effects[Name]['response'] };
}[EffectName];

/** What happens inside an open span. */
export type Happening =
  | Extract<Progress, { type: 'wait' }>
  /** `exchange` numbers a span's effects from 0. It links a request to its progress and its response. */
  | ((Exchange | Progress) & { exchange: number })
  | { type: 'inputs'; inputs: JsonObject }
  /** Items done of a loop, or the iteration or round that an agent or a Repeat has reached. */
  | { type: 'progress'; unit: 'items' | 'iterations' | 'rounds'; done: number; total: number }
  /** The node goes on to succeed, but not as hoped. */
  | { type: 'warning'; warning: Failure }
  /** Earlier messages left out to fit the history's budget. */
  | { type: 'trimmed'; messages: Message[] }
  /** The text of an ending node that has yet to run, as far as it is known. It adds to that node's draft or replaces it. */
  | { type: 'draft'; nodeId: string; text: string; append: boolean };

export type EventBody =
  | { type: 'start'; subject: Subject }
  /** `usage` includes everything nested. */
  | { type: 'end'; ending: Ending; usage: Usage | null }
  | Happening;

/**
 * Plain JSON. `span` is a path that is the same from run to run, such as `run/agent/2/0-calculate`: node ids, iteration and item
 * numbers, and a call's place and tool. Every span starts once and ends once. `at` is in epoch milliseconds.
 */
export type RunEvent = EventBody & { span: string; parent: string | null; at: number };

export const rootSpan = 'run';

/** The span of a step of the main flow. */
export function stepSpan(nodeId: string): string {
  return `${rootSpan}/${nodeId}`;
}
