import { cached } from '../cached.ts';
import type { NodeContext } from '../engine/kind.ts';
import { FlowError } from '../failure.ts';
import type { FileValue } from '../files/file.ts';
import { errors } from './errors.ts';
import { attachedTo, NamedFiles, warnOfDescribed } from './files.ts';
import type { Dialogue } from './handoff.ts';
import { trimHistory } from './history.ts';
import { AgentLoop, type LoopResult, type LoopSettings } from './loop.ts';
import type { Message } from './message.ts';
import { gatherTools, type Tool } from './tool-call.ts';

export type AgentSettings = Omit<NonNullable<LoopSettings['agent']>, 'tools'>;

export interface TurnSettings {
  prompt: string;
  request: LoopSettings['request'];
  memory: boolean;
  historyTokens: number;
  agent: AgentSettings | undefined;
}

/** Sends a node's prompt, after what it remembers of the conversation, and loops until there is an answer. */
export async function takeTurn(context: NodeContext, settings: TurnSettings): Promise<LoopResult> {
  const { prompt, historyTokens } = settings;
  const transfer = context.call?.transfer;
  transfer?.take(context);
  const attached = attachedTo(context);
  warnOfDescribed(context, prompt + settings.request.system, attached);
  if (!transfer && !prompt.trim() && attached.length === 0) throw new FlowError(errors.emptyPrompt());
  const tools = settings.agent ? await gatherTools(context) : new Map<string, Tool>();
  const guides = takeInstructions(tools);
  const agent = settings.agent && { ...settings.agent, tools };
  const request = { ...settings.request, system: [settings.request.system, ...guides].filter(Boolean).join('\n\n') };
  const dialogue = transfer?.dialogue ?? openDialogue(context, settings, attached);
  if (transfer) showAlso(dialogue, attached);
  const { kept, dropped } = trimHistory(transfer || settings.memory ? dialogue.turns : [], historyTokens);
  if (dropped.length > 0) context.span.emit({ type: 'trimmed', messages: dropped });
  return new AgentLoop(context, { request, history: kept, dialogue, agent }).run();
}

/** An agent that can hand off keeps the conversation even without a memory of its own, for those that take it over. */
function openDialogue(
  context: NodeContext,
  { prompt, memory: remembers }: TurnSettings,
  attached: FileValue[],
): Dialogue {
  const handsOff = context.planNode.uses.some(({ node }) => node.tool?.result === 'handoff');
  const memory = remembers || context.planNode.kind.uses ? context.memory() : undefined;
  const turns = memory?.turns ?? [];
  const files = new NamedFiles(turns.flat());
  const shown = attached.map((file) => files.add(file));
  // A tool can be handed an attachment that the model itself is not shown.
  const chat = memory && context.start.chat;
  for (const file of chat ? [...chat.conversation.turns, chat].flatMap((turn) => turn.files ?? []) : [])
    files.add(file);
  const messages: Message[] = [{ role: 'user', content: prompt, ...(shown.length > 0 && { files: shown }) }];
  const handoffs = [...(memory?.handoffs ?? [])];
  if (handsOff || handoffs.length > 0) memory?.keep(messages, handoffs);
  else if (remembers) memory?.keep(messages);
  return { turns, messages, handoffs, files };
}

/** The files of an agent that is handed the conversation join the user's message, unless a message has them already. */
function showAlso({ turns, messages, files }: Dialogue, attached: FileValue[]): void {
  const [said] = messages;
  if (said?.role !== 'user' || attached.length === 0) return;
  const shown = [...turns.flat(), ...messages].flatMap((message) => (message.role === 'user' && message.files) || []);
  const added = attached.filter((file) => !shown.some(({ id }) => id === file.id)).map((file) => files.add(file));
  if (added.length > 0) messages[0] = { role: 'user', content: said.content, files: [...(said.files ?? []), ...added] };
}

/** Takes their servers' instructions out of the tools, and gives each once, for the system prompt. */
function takeInstructions(tools: Map<string, Tool>): string[] {
  const names = new Map<string, string[]>();
  for (const [name, tool] of tools) {
    const { instructions, ...spec } = tool.spec;
    if (!instructions) continue;
    tools.set(name, { ...tool, spec });
    cached(names, instructions, () => []).push(name);
  }
  return [...names].map(([text, its]) => `The server of the tools ${its.join(', ')} says about them:\n${text}`);
}
