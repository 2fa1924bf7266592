import type { NodeContext } from '../engine/kind.ts';
import { toText } from '../json.ts';
import type { Handoff } from './conversation.ts';
import type { NamedFiles } from './files.ts';
import type { Message, ToolMessage, ToolSpec } from './message.ts';

/** What an agent shares with the agents that it hands off to. They all add to the same two lists. */
export interface Dialogue {
  /** The earlier turns. */
  turns: Message[][];
  /** This turn so far. */
  messages: Message[];
  /** Who was handed the conversation, in order. The last one has it. */
  handoffs: Handoff[];
  files: NamedFiles;
}

export const handBack: ToolSpec = {
  name: 'hand_back',
  description:
    'This conversation was handed to you, and you answer the user directly. ' +
    'Call this to give it back when the user asks for something that is not your job.',
  parameters: { type: 'object', properties: { reason: { type: 'string', description: 'What the user needs now.' } } },
};

export function describeSpeaker(name: string): string {
  return `The agent "${name}" has the conversation from here on, and answers the user.`;
}

const briefLead = '\nIts brief: ';

/**
 * The messages as one agent is shown them. All the agents share one history, so it names the speaker in the third
 * person. A model does not know its node's name, and would take a notice about itself to be about somebody else.
 */
export function addressedTo(name: string, messages: Message[]): Message[] {
  const notice = describeSpeaker(name);
  const direct = `You are the agent "${name}", and have the conversation from here on. Answer the user yourself.`;
  return messages.map((message) => {
    if (message.role !== 'tool' || !message.content.startsWith(notice)) return message;
    return { ...message, content: direct + message.content.slice(notice.length).replace(briefLead, '\nYour brief: ') };
  });
}

/** The conversation on its way to another agent. It changes hands only once that agent starts, so not if declined. */
export class Transfer {
  taken = false;

  constructor(
    readonly dialogue: Dialogue,
    /** The name of the agent that hands off, and how many handoffs led to that one. */
    readonly from: { name: string; level: number },
    /** The result of the model's call. Unset on a later turn, which goes to the agent without a call. */
    readonly notice?: ToolMessage,
  ) {}

  /** An earlier turn handed the conversation over, with any approval that this took. */
  get isStanding(): boolean {
    return this.notice === undefined;
  }

  take({ node, inputs, call }: Pick<NodeContext, 'node' | 'inputs'> & { call?: Pick<Handoff, 'arguments'> }): void {
    const { dialogue, from, notice } = this;
    this.taken = true;
    if (!notice) return;
    dialogue.handoffs[from.level] = { nodeId: node.id, name: node.name, arguments: call?.arguments ?? {} };
    const prompt = toText(inputs.prompt);
    const isNews = prompt.trim() && prompt !== dialogue.messages[0]?.content;
    notice.content = describeSpeaker(node.name) + (isNews ? briefLead + prompt : '');
  }
}
