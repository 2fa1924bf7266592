import type { NodeKind, Kinds } from '../engine/kind.ts';
import { filesIn, type FileValue } from '../files/file.ts';
import type { Flow } from '../flow/types.ts';
import { own, toText, type JsonObject } from '../json.ts';
import type { Message } from './message.ts';

/** An agent that was handed the conversation, and the arguments that it runs with on every turn. */
export type Handoff = { nodeId: string; name: string; arguments: JsonObject };

export type Turn = {
  message: string;
  /** Attached to the message. */
  files?: FileValue[];
  /** Null when the turn failed or was stopped. */
  answer: string | null;
  /** The messages of each node with a memory that ran in this turn, by node id. */
  memory: Record<string, Message[]>;
  /** The conversation state that this turn set, with null for what it deleted. */
  state?: JsonObject;
  /** For each agent that ran and can hand off, by node id: the handoffs that stood when the turn ended. */
  handoffs?: Record<string, Handoff[]>;
};

/** Plain JSON, so that it can be stored and continued. `state` is what was set before the first of its `turns`. */
export type Conversation = { id: string; userId?: string; state?: JsonObject; turns: Turn[] };

export interface Memory {
  /** The earlier turns as one node knows them. Each opens with a user's message and ends with an answer. */
  turns: Message[][];
  /** Those that stood after the node's latest turn. */
  handoffs: Handoff[];
  /** Takes the lists that the node adds to, so that a stopped turn is kept as far as it got. */
  keep: (messages: Message[], handoffs?: Handoff[]) => void;
}

// Some providers refuse a user's message right after another, or after a tool's result.
const unanswered: Message = { role: 'assistant', content: '(This turn ended before it was answered.)' };

/** What stands in a model's history for a call's result, until the call begins and then until it ends. */
export const notBegun = 'Error: the turn ended before this call began, so it had no effect.';
export const interrupted = 'Error: the call was interrupted. It may or may not have taken effect.';

/** The memory of a turn that waited, once it is known to have gone on and been cut off: its calls may have begun. */
export function afterInterruption(memory: Turn['memory']): Turn['memory'] {
  const inDoubt = (message: Message): Message =>
    message.role === 'tool' && message.content === notBegun ? { ...message, content: interrupted } : message;
  return Object.fromEntries(Object.entries(memory).map(([nodeId, messages]) => [nodeId, messages.map(inDoubt)]));
}

/** With `seesFiles`, the node also knows the attachments of the turns in which it did not run. */
export function memoryOf({ turns }: Conversation, nodeId: string, seesFiles: boolean, keep: Memory['keep']): Memory {
  const recall = ({ message, files, answer, memory }: Turn): Message[] => {
    const messages = own(memory, nodeId) ?? [
      { role: 'user', content: message, ...(seesFiles && files && { files }) },
      ...(answer ? [{ role: 'assistant', content: answer } as const] : []),
    ];
    return messages.at(-1)?.role === 'assistant' ? messages : [...messages, unanswered];
  };
  const handoffs = turns[latestHandoffTurn(turns, nodeId)]?.handoffs?.[nodeId] ?? [];
  return { turns: turns.map(recall), handoffs, keep };
}

/** The files that were attached, that a model was shown, or that the conversation's state holds. */
export function filesOfConversation({ state, turns }: Conversation): FileValue[] {
  const shown = ({ memory }: Turn): unknown[] =>
    Object.values(memory).flatMap((messages) => messages.map((message) => 'files' in message && message.files));
  return filesIn([state, turns.map((turn) => [turn.files, shown(turn), turn.state])]);
}

/** The index of the latest turn that says who has this agent's conversation, or -1. */
export function latestHandoffTurn(turns: readonly Turn[], nodeId: string): number {
  return turns.findLastIndex(({ handoffs }) => handoffs && Array.isArray(own(handoffs, nodeId)));
}

/** The names of the agents that answered a turn in another's place. */
export function speakersOf({ handoffs = {} }: Pick<Turn, 'handoffs'>): string[] {
  return Object.values(handoffs).flatMap((chain) => chain.at(-1)?.name ?? []);
}

/** The earlier turns as the person saw them. */
export function historyOf({ turns }: Conversation): JsonObject[] {
  return turns.flatMap(({ message, answer }) => [
    { role: 'user', content: message },
    ...(answer === null ? [] : [{ role: 'assistant', content: answer }]),
  ]);
}

/** A flow's output as one chat message: its Answer, else its only value, else all of it. */
export function answerText(output: JsonObject, flow: Flow, kinds: Kinds): string {
  const values = Object.values(output);
  // An Output may have a value named text too, which is then just one of its values.
  const isOutput = ({ ending }: Partial<NodeKind> = {}): boolean => ending !== undefined && !ending.join;
  const isAnswer = (): boolean => !flow.nodes.some(({ kind, inputs }) => isOutput(kinds.get(kind)) && 'text' in inputs);
  if (typeof output.text === 'string' && (values.length === 1 || isAnswer())) return output.text;
  return toText(values.length > 1 ? output : values[0]);
}
