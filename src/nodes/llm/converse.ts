import * as z from 'zod/mini';
import type { LoopResult } from '../../core/agent/loop.ts';
import type { AgentSettings } from '../../core/agent/turn.ts';
import { onDemand } from '../../core/cached.ts';
import { withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { fieldList } from '../../core/flow/fields.ts';
import { toSchema } from '../../core/flow/json-schema.ts';
import { jsonObject, whole } from '../../core/flow/shape.ts';
import type { Field } from '../../core/flow/types.ts';
import { toText } from '../../core/json.ts';

const turn = onDemand(() => import('../../core/agent/turn.ts'));

/** From least to most. Each model takes some of them. */
export const efforts = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

const fieldsToSchema = z.transform((fields: Field[]) => toSchema(fields));

/** The settings that LLM and Agent share. */
export const modelConfig = z.object({
  systemPrompt: withReferences(z._default(z.string(), '')),
  connection: z.optional(z.string()),
  model: z.optional(z.string()),
  temperature: z.optional(z.number().check(z.gte(0), z.lte(2))),
  maxTokens: z.optional(whole(1)),
  /** Unset or empty for the model's default. */
  reasoningEffort: z.optional(z.enum(['', ...efforts])),
  outputSchema: z.optional(z.union([jsonObject, z.pipe(fieldList, fieldsToSchema)])),
  memory: z._default(z.boolean(), false),
  /** The budget for earlier turns. */
  historyTokens: z._default(whole(0), 16_000),
});

export type ModelConfig = z.infer<typeof modelConfig>;

export async function converse(context: NodeContext<ModelConfig>, agent?: AgentSettings): Promise<LoopResult> {
  const { connection, model, temperature, maxTokens, outputSchema, systemPrompt, memory, historyTokens } =
    context.config;
  const request = {
    connection: connection || undefined,
    model: model || undefined,
    temperature,
    maxTokens,
    reasoningEffort: context.config.reasoningEffort || undefined,
    outputSchema,
    system: context.text(systemPrompt),
  };
  const prompt = toText(context.inputs.prompt);
  return (await turn()).takeTurn(context, { prompt, request, memory, historyTokens, agent });
}
