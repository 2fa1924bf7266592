import { errors } from '../../core/agent/errors.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { partsOfObject, typeOf, type Slot } from '../../core/flow/json-schema.ts';
import { schemaFindings } from '../../core/flow/problems/schema.ts';
import { converse, modelConfig, type ModelConfig } from './converse.ts';

const usageFields = [
  'prompt_tokens',
  'completion_tokens',
  'total_tokens',
  'cache_read_tokens',
  'cache_write_tokens',
].map((name): Slot => ({
  name,
  type: 'number',
}));

export function modelOutputs({ outputSchema }: ModelConfig): Slot[] {
  return [
    { name: 'response', type: 'text' },
    ...(outputSchema ? [{ name: 'data', type: typeOf(outputSchema), ...partsOfObject(outputSchema) }] : []),
    { name: 'reasoning', type: 'text' },
    { name: 'usage', type: 'object', fields: usageFields },
    { name: 'stopReason', type: 'text' },
  ];
}

export const llm = defineKind({
  kind: 'llm',
  config: modelConfig,
  inputs: () => [
    { name: 'prompt', type: 'text', required: true },
    { name: 'files', type: 'files' },
  ],
  outputs: ({ config }) => modelOutputs(config),
  problems({ config: { outputSchema }, node: { inputs } }) {
    const findings = outputSchema ? schemaFindings(outputSchema, ['config', 'outputSchema']) : [];
    // A prompt with no text at all is reported as a missing input.
    const isBlank = typeof inputs.prompt === 'string' && /^\s+$/.test(inputs.prompt);
    return isBlank
      ? [...findings, { at: ['inputs', 'prompt'], failure: errors.emptyPrompt(), whenRun: true }]
      : findings;
  },
  unused: ({ memory }) => (memory ? [] : [['config', 'historyTokens']]),
  resources: { connection: 'connection', model: 'model' },
  prompts: [
    { section: 'config', key: 'systemPrompt', isSystem: true },
    { section: 'inputs', key: 'prompt' },
  ],
  memoryTokens: ({ memory, historyTokens }) => (memory ? historyTokens : undefined),
  streams: 'response',
  retriesItself: true,
  forModel: ({ data, response }) => data ?? response,
  fromModel: (result, { data, ...earlier }) => ({
    ...earlier,
    response: typeof result === 'string' ? result : JSON.stringify(result),
    ...((data !== undefined || typeof result !== 'string') && { data: result }),
  }),
  async run(context) {
    const { iterations: _iterations, toolCalls: _toolCalls, ...output } = await converse(context);
    return output;
  },
});
