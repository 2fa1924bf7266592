import * as z from 'zod';
import { errors } from '../../core/agent/errors.ts';
import { trimHistory } from '../../core/agent/history.ts';
import { AgentLoop, type LoopResult, type LoopSettings } from '../../core/agent/loop.ts';
import type { Message } from '../../core/agent/message.ts';
import { withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { FlowError } from '../../core/failure.ts';
import { fieldList } from '../../core/flow/fields.ts';
import { toSchema } from '../../core/flow/json-schema.ts';
import { jsonObject } from '../../core/flow/shape.ts';
import { toText } from '../../core/json.ts';

/** The settings that LLM and Agent share. */
export const modelConfig = z.object({
  systemPrompt: withReferences(z.string().default('')),
  connection: z.string().optional(),
  model: z.string().optional(),
  temperature: z.number().min(0).max(2).optional(),
  maxTokens: z.int().min(1).optional(),
  outputSchema: z.union([jsonObject, fieldList.transform(toSchema)]).optional(),
  memory: z.boolean().default(false),
  /** The budget for earlier turns. */
  historyTokens: z.int().min(0).default(16_000),
});

export type ModelConfig = z.infer<typeof modelConfig>;

/** Sends the node's prompt, after what it remembers of the conversation, and loops until there is an answer. */
export function converse(context: NodeContext<ModelConfig>, agent?: LoopSettings['agent']): Promise<LoopResult> {
  const { config, inputs, span } = context;
  const content = toText(inputs.prompt);
  if (!content.trim()) throw new FlowError(errors.emptyPrompt());
  const { connection, model, temperature, maxTokens, outputSchema } = config;
  const system = context.text(config.systemPrompt);
  const request = {
    connection: connection || undefined,
    model: model || undefined,
    temperature,
    maxTokens,
    outputSchema,
    system,
  };

  const messages: Message[] = [{ role: 'user', content }];
  const memory = config.memory ? context.memory() : undefined;
  memory?.keep(messages);
  const { kept, dropped } = trimHistory(memory?.turns ?? [], config.historyTokens);
  if (dropped.length > 0) span.emit({ type: 'trimmed', messages: dropped });
  return new AgentLoop(context, { request, history: kept, messages, agent }).run();
}
