import type { NodeContext } from '../engine/kind.ts';
import { FlowError } from '../failure.ts';
import { errors } from './errors.ts';
import { trimHistory } from './history.ts';
import { AgentLoop, type LoopResult, type LoopSettings } from './loop.ts';
import type { Message } from './message.ts';
import { gatherTools } from './tools.ts';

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
  const { prompt, request, historyTokens } = settings;
  if (!prompt.trim()) throw new FlowError(errors.emptyPrompt());
  const agent = settings.agent && { ...settings.agent, tools: await gatherTools(context) };
  const messages: Message[] = [{ role: 'user', content: prompt }];
  const memory = settings.memory ? context.memory() : undefined;
  memory?.keep(messages);
  const { kept, dropped } = trimHistory(memory?.turns ?? [], historyTokens);
  if (dropped.length > 0) context.span.emit({ type: 'trimmed', messages: dropped });
  return new AgentLoop(context, { request, history: kept, messages, agent }).run();
}
