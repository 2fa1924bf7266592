import * as z from 'zod/mini';
import { errors } from '../../core/agent/errors.ts';
import { trimHistory } from '../../core/agent/history.ts';
import type { LoopResult, LoopSettings } from '../../core/agent/loop.ts';
import type { Message } from '../../core/agent/message.ts';
import { withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { FlowError } from '../../core/failure.ts';
import { fieldList } from '../../core/flow/fields.ts';
import { toSchema } from '../../core/flow/json-schema.ts';
import { jsonObject, whole } from '../../core/flow/shape.ts';
import { toText } from '../../core/json.ts';
import { onDemand } from '../../core/on-demand.ts';

const loop = onDemand(() => import('../../core/agent/loop.ts'));

/** The settings that LLM and Agent share. */
export const modelConfig = z.object({
  systemPrompt: withReferences(z._default(z.string(), '')),
  connection: z.optional(z.string()),
  model: z.optional(z.string()),
  temperature: z.optional(z.number().check(z.gte(0), z.lte(2))),
  maxTokens: z.optional(whole(1)),
  outputSchema: z.optional(
    z.union([
      jsonObject,
      z.pipe(
        fieldList,
        z.transform((fields) => toSchema(fields)),
      ),
    ]),
  ),
  memory: z._default(z.boolean(), false),
  /** The budget for earlier turns. */
  historyTokens: z._default(whole(0), 16_000),
});

export type ModelConfig = z.infer<typeof modelConfig>;

/** Sends the node's prompt, after what it remembers of the conversation, and loops until there is an answer. */
export async function converse(context: NodeContext<ModelConfig>, agent?: LoopSettings['agent']): Promise<LoopResult> {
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
  const { AgentLoop } = await loop();
  return new AgentLoop(context, { request, history: kept, messages, agent }).run();
}
