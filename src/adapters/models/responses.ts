import type { ModelRequest } from '../../core/engine/host.ts';
import { type JsonObject, objectOf, listOf } from '../../core/json.ts';
import type { Protocol } from './exchange.ts';
import type { AnsweredCall, AssistantTurn, Turn } from './history.ts';
import type { Dialect } from './presets.ts';
import { ResponsesReader } from './responses-reader.ts';
import { outputFormat, toolFor } from './schemas.ts';

export const responses: Protocol = {
  path: '/responses',

  body(request, turns, dialect, extra) {
    const { model, system, tools, temperature, maxTokens } = request;
    const input = turns.flatMap((turn) => itemsOf(turn, dialect));
    // The provider stores nothing, so reasoning travels with the conversation, encrypted.
    const body: JsonObject = { model, input, stream: true, store: false, ...extra };
    if (dialect.returnReasoning) body.include = [...new Set(['reasoning.encrypted_content', ...listOf(extra.include)])];
    if (system) body.instructions = system;
    // This API is strict unless told otherwise, which would make every optional parameter required.
    if (tools.length > 0)
      body.tools = tools.map((tool) => ({ type: 'function', ...toolFor(tool, dialect), strict: false }));
    if (temperature !== undefined && dialect.temperature) body.temperature = temperature;
    if (maxTokens !== undefined) body.max_output_tokens = maxTokens;
    const reasoning = reasoningFor(request, dialect, objectOf(extra.reasoning));
    if (Object.keys(reasoning).length > 0) body.reasoning = reasoning;
    const format = outputFormat(request, dialect);
    if (format) body.text = { ...objectOf(extra.text), format };
    return body;
  },

  reader: (report) => new ResponsesReader(report),
};

/** Without a summary OpenAI shows no reasoning. It is asked only of a model known to reason, as others refuse the field. */
function reasoningFor({ model = '', reasoningEffort }: ModelRequest, dialect: Dialect, extra: JsonObject): JsonObject {
  const effort = (dialect.effort && reasoningEffort) || extra.effort;
  const reasons = effort ? effort !== 'none' : /(^|\/)(gpt-[5-9]|o\d|codex)(?!.*-chat)/.test(model);
  return { ...(reasons && dialect.reasoningSummary && { summary: 'auto' }), ...extra, ...(effort ? { effort } : {}) };
}

function itemsOf(turn: Turn, dialect: Dialect): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.content }];
  const results = turn.calls.map(({ id, result }) => ({ type: 'function_call_output', call_id: id, output: result }));
  const rebuilt = [
    ...(turn.content ? [{ type: 'message', role: 'assistant', content: turn.content }] : []),
    ...turn.calls.map(callItem),
  ];
  return [...((dialect.returnReasoning && ownItems(turn)) || rebuilt), ...results];
}

/** The model's output as it came, since a reasoning item is valid only before the item that followed it. */
function ownItems({ own, calls }: AssistantTurn): JsonObject[] | undefined {
  const items = listOf(objectOf(own?.data).items).map(objectOf);
  if (items.length === 0 || items.filter(({ type }) => type === 'function_call').length !== calls.length)
    return undefined;
  const checked = calls.map(callItem);
  return items.map((item) => (item.type === 'function_call' ? { ...item, ...checked.shift() } : item));
}

function callItem({ id, name, arguments: text }: AnsweredCall): JsonObject {
  return { type: 'function_call', call_id: id, name, arguments: text };
}
