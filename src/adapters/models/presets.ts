import type { JsonObject } from '../../core/json.ts';
import type { Connection, ModelApi } from './connection.ts';

/** How a request must be written for one provider. */
export type Dialect = {
  api: ModelApi;
  tokenLimit: 'max_tokens' | 'max_completion_tokens';
  temperature: boolean;
  /** Takes `stream_options.include_usage`. */
  streamUsage: boolean;
  structuredOutput: 'json_schema' | 'json_object' | 'none';
  /** Elsewhere a response format is refused beside tools, or keeps the model from calling them. */
  structuredWithTools: boolean;
  /** The `content` of a message that only calls tools. */
  emptyContent: '' | null;
  /** Takes its own reasoning back in later turns. */
  returnReasoning: boolean;
  /** Sent as `reasoning_content` for a message that has none from this model. */
  missingReasoning?: string;
  /** Sent as the thought signature of calls that have none from this model. */
  missingSignature?: string;
  /** The fields that ask for a reasoning effort on Chat Completions. Unset for a model that takes none on any API. */
  effort?: (level: string) => JsonObject;
  /** Takes tools on Chat Completions without being told not to reason. */
  reasoningWithTools: boolean;
  /** Takes `reasoning.summary` on the Responses API. */
  reasoningSummary: boolean;
  /** Call ids that another model made are replaced unless they match. */
  callId: RegExp;
  /** Takes a user message directly after a tool result. */
  userAfterTool: boolean;
  /** Knows only a subset of JSON Schema. */
  simpleSchemas: boolean;
  /** Takes `nullable` in such a schema. */
  nullable: boolean;
  /** Takes an object without `properties` in such a schema. */
  openObjects: boolean;
  /** On Chat Completions. */
  maxTools?: number;
  /** On the Messages API: the token limit for a node that sets none, once the usual one was refused. */
  mostTokens?: number;
  /** On the Messages API: takes a budget of tokens in place of an effort. Unset, the model's name tells. */
  thinkingBudget?: boolean;
  /** On the Messages API: the type of `thinking` that turns it off, where that is not `disabled`. */
  thinkingOff?: string;
};

type PresetFields = {
  label: string;
  baseURL: string;
  /** Recognises the provider from a base URL's host and port. */
  host?: RegExp;
  /** Recognises the server from an answer's `system_fingerprint` or a response's id, whatever its address. */
  fingerprint?: RegExp;
  /** The path of its own API, which is easily taken for the base URL. */
  ownAPI?: RegExp;
  needsKey?: boolean;
  /** The API of all its models, where that is not Chat Completions. */
  api?: ModelApi;
  /** Models that cache a prompt on Chat Completions only where it is marked. */
  markedModels?: RegExp;
  /** Models that go through the Responses API. */
  responsesModels?: RegExp;
  /** Asks for the whole model list where it would come in pages. */
  modelsQuery?: string;
  /** Listed before each model's name, but no part of it. */
  modelPrefix?: RegExp;
  /** The APIs on which it takes a PDF as a document. Elsewhere one goes as text. */
  pdf?: ModelApi[];
  /** It takes WebP. All take PNG and JPEG. */
  webp?: boolean;
  /** Texts in one embeddings request. */
  embeddingBatch?: number;
  idleTimeoutMs?: number;
  dialect?: Partial<Dialect>;
};

export type PresetId = keyof typeof table;

export type Preset = PresetFields & { id: PresetId; needsKey: boolean };

export const standardDialect: Dialect = {
  api: 'chat',
  tokenLimit: 'max_tokens',
  temperature: true,
  streamUsage: true,
  structuredOutput: 'json_schema',
  structuredWithTools: false,
  emptyContent: '',
  returnReasoning: true,
  effort: (level) => ({ reasoning_effort: level }),
  reasoningWithTools: true,
  reasoningSummary: true,
  callId: /^[\w-]{1,40}$/,
  userAfterTool: true,
  simpleSchemas: false,
  nullable: false,
  openObjects: true,
};

/** For servers that say nothing while they reason, load a model or serve another request. */
const longIdleTimeout = { idleTimeoutMs: 300_000 };
const local = { ...longIdleTimeout, needsKey: false };
const openAI = {
  ...longIdleTimeout,
  pdf: ['chat', 'responses'] as ModelApi[],
  webp: true,
  responsesModels: /^(gpt-[5-9]|o\d|codex)/,
  dialect: { tokenLimit: 'max_completion_tokens', structuredWithTools: true, emptyContent: null, maxTools: 128 },
} as const;

/** Where `none` is no level, a field of its own turns thinking off. */
const thinkingOff: Dialect['effort'] = (level): JsonObject =>
  level === 'none' ? { thinking: { type: 'disabled' } } : { reasoning_effort: level };
const thinkingSwitch = (level: string): JsonObject =>
  level === 'none' ? { enable_thinking: false } : { enable_thinking: true, reasoning_effort: level };

const table = {
  openai: { ...openAI, label: 'OpenAI', baseURL: 'https://api.openai.com/v1', host: /(^|\.)api\.openai\.com$/ },
  anthropic: {
    label: 'Anthropic',
    baseURL: 'https://api.anthropic.com/v1',
    host: /^api\.anthropic\.com$/,
    api: 'messages',
    pdf: ['messages'],
    webp: true,
    modelsQuery: '?limit=1000',
  },
  gemini: {
    label: 'Gemini',
    baseURL: 'https://generativelanguage.googleapis.com/v1beta/openai',
    host: /^generativelanguage\.googleapis\.com$/,
    webp: true,
    modelPrefix: /^models\//,
    dialect: {
      simpleSchemas: true,
      nullable: true,
      emptyContent: null,
      missingSignature: 'skip_thought_signature_validator',
    },
  },
  deepseek: {
    label: 'DeepSeek',
    baseURL: 'https://api.deepseek.com',
    host: /^api\.deepseek\.com$/,
    dialect: { structuredOutput: 'json_object', missingReasoning: '', effort: thinkingOff },
  },
  qwen: {
    label: 'Qwen',
    baseURL: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    host: /(^|\.)(dashscope(-\w+)?|maas)\.aliyuncs\.com$/,
    embeddingBatch: 10,
    dialect: { structuredOutput: 'json_object', effort: thinkingSwitch },
  },
  kimi: {
    label: 'Kimi',
    baseURL: 'https://api.moonshot.ai/v1',
    host: /^api\.moonshot\.(ai|cn)$/,
    dialect: { structuredOutput: 'json_object', missingReasoning: ' ', simpleSchemas: true, effort: thinkingOff },
  },
  zhipu: {
    label: 'Zhipu GLM',
    baseURL: 'https://open.bigmodel.cn/api/paas/v4',
    host: /^(open\.bigmodel\.cn|api\.z\.ai)$/,
    dialect: { structuredOutput: 'json_object', effort: thinkingOff },
  },
  siliconflow: {
    label: 'SiliconFlow',
    baseURL: 'https://api.siliconflow.cn/v1',
    host: /^api\.siliconflow\.(cn|com)$/,
    dialect: { structuredOutput: 'json_object', effort: thinkingSwitch },
  },
  openrouter: {
    label: 'OpenRouter',
    baseURL: 'https://openrouter.ai/api/v1',
    host: /^openrouter\.ai$/,
    pdf: ['chat', 'responses'],
    webp: true,
    markedModels: /claude|anthropic\//,
    dialect: { effort: (effort) => ({ reasoning: { effort } }) },
  },
  xai: { ...longIdleTimeout, label: 'xAI', baseURL: 'https://api.x.ai/v1', host: /(^|\.)api\.x\.ai$/ },
  groq: {
    label: 'Groq',
    baseURL: 'https://api.groq.com/openai/v1',
    host: /^api\.groq\.com$/,
    dialect: { returnReasoning: false },
  },
  mistral: {
    label: 'Mistral',
    baseURL: 'https://api.mistral.ai/v1',
    host: /^(api|codestral)\.mistral\.ai$/,
    dialect: { callId: /^[a-zA-Z0-9]{9}$/, userAfterTool: false, returnReasoning: false },
  },
  azure: {
    ...openAI,
    label: 'Azure OpenAI',
    baseURL: 'https://RESOURCE.openai.azure.com/openai/v1',
    host: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/,
  },
  ollama: {
    ...local,
    label: 'Ollama',
    baseURL: 'http://localhost:11434/v1',
    host: /:11434$/,
    fingerprint: /^(fp_ollama|resp_\d{4,6})$/,
    ownAPI: /\/api(\/\w+)?$/,
  },
  lmstudio: { ...local, label: 'LM Studio', baseURL: 'http://localhost:1234/v1', host: /:1234$/ },
  llamacpp: {
    ...local,
    label: 'llama.cpp',
    baseURL: 'http://localhost:8080/v1',
    host: /^localhost:8080$/,
    fingerprint: /^(b\d+-[\da-f]+|resp_(?=.*[A-Z])[A-Za-z\d]{32})$/,
    dialect: { effort: (level) => ({ chat_template_kwargs: thinkingSwitch(level) }) },
  },
  vllm: { ...local, label: 'vLLM', baseURL: 'http://localhost:8000/v1', host: /^localhost:8000$/ },
  custom: { label: 'OpenAI-compatible', baseURL: '', needsKey: false, pdf: ['responses', 'messages'] },
} satisfies Record<string, PresetFields>;

function presetById(id: PresetId): Preset {
  return { id, needsKey: true, ...table[id] };
}

/** In the order a menu shows them. `presetHint` in messages.ts has each one's setup help. */
export const presets: readonly Preset[] = (Object.keys(table) as PresetId[]).map(presetById);

export function presetOf({ preset, baseURL }: Pick<Connection, 'preset' | 'baseURL'>): Preset {
  const host = URL.canParse(baseURL) ? new URL(baseURL).host : '';
  return (
    presets.find(({ id }) => id === preset) ?? presets.find((known) => known.host?.test(host)) ?? presetById('custom')
  );
}
