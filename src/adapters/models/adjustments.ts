import { APIError } from 'openai/core/error';
import type { ModelRequest } from '../../core/engine/host.ts';
import type { Protocol } from './exchange.ts';
import type { Dialect } from './presets.ts';
import { cluesOf } from './provider-error.ts';

export type Adjustment = {
  parameter: string;
  when: RegExp;
  change: Partial<Dialect>;
  /** The fault lies in one conversation, so others on the same model go unchanged. */
  once?: boolean;
};

/** A limit that is merely too high must not move to a field that the server may ignore. */
const unknown = (field: string): RegExp =>
  new RegExp(
    `^(?=.*\\b${field}\\b).*(unsupported|not supported|unknown|unrecognized|extra|not (permitted|allowed))`,
    'is',
  );

/** In the order they are tried. One that would leave the request as it is, is passed over. */
const adjustments: Adjustment[] = [
  { parameter: 'stream_options', when: /stream_options|include_usage/, change: { streamUsage: false } },
  { parameter: 'max_tokens', when: unknown('max_tokens'), change: { tokenLimit: 'max_completion_tokens' } },
  { parameter: 'max_completion_tokens', when: unknown('max_completion_tokens'), change: { tokenLimit: 'max_tokens' } },
  { parameter: 'schema', when: /schema conversion failed|ToolFunctionParameters/, change: { simpleSchemas: true } },
  {
    parameter: 'response_format',
    when: /response.(format|schema)|text\.format|(?<!flavored )json[_ ](schema|object|mode)|contains an invalid argument/i,
    change: { structuredOutput: 'none' },
  },
  // OpenAI gives summaries only to organisations that it has verified.
  {
    parameter: 'reasoning.summary',
    when: /reasoning.summar|\bsummary\b.*(unknown|not supported)/i,
    change: { reasoningSummary: false },
  },
  {
    parameter: 'reasoningEffort',
    when: /^(?!.*(\btools\b|v1\/responses|responses api)).*(reasoning.?effort|enable_thinking|not support thinking|(parameter|name|field):? ['"`](thinking|reasoning)['"`])/is,
    change: { effort: undefined },
  },
  { parameter: 'reasoning_effort', when: /reasoning_effort/, change: { reasoningWithTools: false } },
  {
    parameter: '/chat/completions',
    when: /v1\/responses|responses api|reasoning_effort/i,
    change: { api: 'responses' },
  },
  {
    parameter: 'reasoning_content',
    when: /reasoning.content.*(missing|must be passed)|missing.*reasoning.content/is,
    change: { missingReasoning: ' ' },
  },
  {
    parameter: 'reasoning',
    when: /reasoning_(content|details)|['"`.]reasoning\b|encrypted.content/i,
    change: { returnReasoning: false, missingReasoning: undefined },
  },
  { parameter: 'signature', when: /signature\W+in\W+thinking/i, change: { returnReasoning: false }, once: true },
  {
    parameter: 'thought_signature',
    when: /thought_signature/,
    change: { missingSignature: 'skip_thought_signature_validator' },
  },
  { parameter: 'content: ""', when: /content.*(non-empty|not be empty)/is, change: { emptyContent: null } },
  { parameter: 'content: null', when: /content.*(null|string)/is, change: { emptyContent: '' } },
  { parameter: 'tool_call_id', when: /tool.call.id.*length of 9/is, change: { callId: /^[a-zA-Z0-9]{9}$/ } },
  { parameter: 'role', when: /role 'user' after role 'tool'/, change: { userAfterTool: false } },
  { parameter: 'properties', when: /non-empty for OBJECT/, change: { simpleSchemas: true, openObjects: false } },
  { parameter: 'parameters', when: /function_?declaration|flavored json schema/i, change: { simpleSchemas: true } },
  { parameter: 'temperature', when: /temperature/i, change: { temperature: false } },
];

/** The model reasons, but not at the level asked for. Which other level would do is for the author to say. */
const wrongLevel =
  /^(?!.*\btools\b)(?=.*(reasoning.?effort|reasoning value)).*((unsupported|invalid)[\w ]* value|supported values|one of|input should be)/is;

const faultOfTemperature = /thinking|range|between|less than|maximum/i;

/** The adjustments that a refusal calls for. */
export function adjustmentsFor(error: unknown, { reasoningEffort }: ModelRequest, protocol: Protocol): Adjustment[] {
  if (!(error instanceof APIError)) return [];
  const refusal = error as APIError;
  const clues = cluesOf(refusal).slice(0, 2000);
  // A model that lives on the other API alone is a 404 at OpenAI.
  const candidates = (protocol.adjustments?.(clues) ?? adjustments).filter(({ change }) =>
    [400, 422, change.api ? 404 : 400].includes(refusal.status ?? 0),
  );
  if (reasoningEffort && wrongLevel.test(clues)) return [];
  // A temperature that is refused for its value, or beside thinking, must not cost the model's other nodes theirs.
  const isOwnFault = (reasoningEffort ?? 'none') !== 'none' || faultOfTemperature.test(clues);
  return candidates
    .filter(({ when }) => when.test(clues))
    .map((each) => (isOwnFault && each.parameter === 'temperature' ? { ...each, once: true } : each));
}
