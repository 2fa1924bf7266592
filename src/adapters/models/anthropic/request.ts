import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { ModelRequest } from '../../../core/engine/host.ts';
import { propertiesOf, requiredOf } from '../../../core/flow/json-schema.ts';
import { isObject, listOf, objectOf, textOf, tryParseJson, type Json, type JsonObject } from '../../../core/json.ts';
import type { AnsweredCall, AssistantTurn, Part, Turn } from '../history.ts';
import type { Dialect } from '../presets.ts';
import { outputFormat, toolFor } from '../schemas.ts';
import { digester } from '../wire.ts';

/** What Claude wants back with its own message. */
export type ClaudeData = {
  /** The whole reply in its order, kept when it holds more than text and calls. */
  blocks?: JsonObject[];
  /** The digest of the request that its thinking was signed for. */
  signedFor?: number;
};

/** The API demands a limit. Every current model takes this one, and an older one names its own. */
const usualMaxTokens = 64_000;

/** Claude 4.5 and earlier take a number of tokens to think in, and no effort. */
const takesBudget = /claude-(3|[a-z]+-4([-.][015])?(?![-.]\d\b))/;
const budgets: Record<string, number> = {
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
  max: 32_000,
};
const leastBudget = 1024;

/** Later models refuse their own thinking once anything before it has changed. */
const takesAnyThinkingBack = /claude-(3|[a-z]+-4)/;

export function messagesBody(
  request: ModelRequest & { model: string },
  turns: Turn[],
  dialect: Dialect,
  extra: JsonObject,
): JsonObject {
  const { model, system, temperature, maxTokens } = request;
  const max_tokens = maxTokens ?? (Number(extra.max_tokens) || (dialect.mostTokens ?? usualMaxTokens));
  const messages: JsonObject[] = [];
  const body: JsonObject = { model, messages, stream: true, ...extra, max_tokens };
  if (system.trim()) body.system = textBlocks(system);
  if (request.tools.length > 0) {
    body.tools = request.tools.map((tool) => {
      const { parameters, ...named } = toolFor(tool, dialect);
      return { ...named, input_schema: objectOf(parameters) };
    });
  }
  if (temperature !== undefined && dialect.temperature) body.temperature = temperature;
  const { thinking, effort } = thinkingFor(request, dialect, max_tokens);
  if (thinking) body.thinking = thinking;
  const format = formatFor(request, dialect);
  if (effort || format)
    body.output_config = { ...objectOf(extra.output_config), ...(effort && { effort }), ...(format && { format }) };

  const digestSoFar = digesterOf(body);
  const isValid = ({ signedFor }: ClaudeData): boolean =>
    dialect.returnReasoning && (takesAnyThinkingBack.test(model) || signedFor === digestSoFar());
  const addUser = (content: JsonObject[]): void => {
    const last = messages.at(-1);
    if (last?.role === 'user') last.content = [...listOf(last.content), ...content];
    else if (content.length > 0) messages.push({ role: 'user', content });
  };
  for (const turn of turns) {
    if (turn.role === 'user') addUser(turn.parts?.map(blockOf) ?? textBlocks(turn.content));
    else {
      messages.push({ role: 'assistant', content: assistantBlocks(turn, isValid) });
      addUser(
        turn.calls.map(({ id, result, parts }) => ({
          type: 'tool_result',
          tool_use_id: id,
          content: parts ? [...textBlocks(result), ...parts.map(blockOf)] : result,
          // An agent words every failed call so.
          ...(result.startsWith('Error: ') && { is_error: true }),
        })),
      );
    }
  }
  return body;
}

export function digesterOf({ system = null, tools = null, messages }: JsonObject): () => number {
  return digester([system, tools], listOf(messages));
}

/** The API refuses a block of blank text. */
function textBlocks(text: string): JsonObject[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}

function blockOf(part: Part): JsonObject {
  if (part.type === 'text') return part;
  const source = { type: 'base64', media_type: part.mediaType, data: part.base64 };
  return { type: part.type === 'pdf' ? 'document' : 'image', source };
}

function assistantBlocks({ content, calls, own }: AssistantTurn, isValid: (data: ClaudeData) => boolean): JsonObject[] {
  const data = objectOf(own?.data) as ClaudeData;
  const uses = calls.map(toolUse);
  if (data.blocks?.filter(({ type }) => type === 'tool_use').length !== uses.length || !isValid(data)) {
    return [...textBlocks(content), ...uses];
  }
  return data.blocks.flatMap((block) => {
    if (block.type === 'text') return textBlocks(textOf(block.text));
    return block.type === 'tool_use' ? uses.splice(0, 1) : [block];
  });
}

function toolUse({ id, name, arguments: text }: AnsweredCall): JsonObject {
  return { type: 'tool_use', id, name, input: objectOf(tryParseJson(text)) };
}

function thinkingFor(
  { model = '', reasoningEffort: level }: ModelRequest,
  dialect: Dialect,
  maxTokens: number,
): { thinking?: JsonObject; effort?: string } {
  if (!level || !dialect.effort) return {};
  if (level === 'none') return { thinking: { type: dialect.thinkingOff ?? 'disabled' } };
  const budget = budgets[level];
  if (budget && (dialect.thinkingBudget ?? takesBudget.test(model))) {
    // Thinking counts toward the limit, so half of it is left for the answer.
    const budget_tokens = Math.max(leastBudget, Math.min(budget, Math.floor(maxTokens / 2)));
    return { thinking: { type: 'enabled', budget_tokens } };
  }
  // Without `display`, newer models send a signature and no text.
  return { thinking: { type: 'adaptive', display: 'summarized' }, effort: level === 'minimal' ? 'low' : level };
}

function formatFor(request: ModelRequest, dialect: Dialect): JsonObject | undefined {
  // Held to a schema with thinking off, Claude can skip a call that it needs.
  const format = outputFormat(request, { ...dialect, structuredWithTools: request.reasoningEffort !== 'none' });
  if (format?.type !== 'json_schema' || !namesEveryKey(format.schema)) return undefined;
  try {
    return { type: 'json_schema', schema: transformJSONSchema(objectOf(format.schema)) as JsonObject };
  } catch {
    // A part has no type, which the API cannot enforce.
    return undefined;
  }
}

/** Held to a schema, Claude writes only the keys that it names, so an object meant for other keys would stay empty. */
function namesEveryKey(schema: Json | undefined): boolean {
  if (!isObject(schema)) return true;
  const properties = propertiesOf(schema);
  const { additionalProperties: others = Object.keys(properties).length === 0, patternProperties } = schema;
  const unnamed = requiredOf(schema).some((key) => !Object.hasOwn(properties, textOf(key)));
  if ([schema.type].flat().includes('object') && (others || patternProperties || unnamed)) return false;
  const parts = [schema.items, schema.anyOf, schema.oneOf, schema.allOf].flat();
  return [...parts, ...Object.values(properties), ...Object.values(objectOf(schema.$defs))].every(namesEveryKey);
}
