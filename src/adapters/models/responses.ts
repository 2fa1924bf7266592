import type { ModelRequest, ModelReply, Progress } from '../../core/engine/host.ts';
import { type JsonObject, objectOf, listOf, toText, type Json, textOf } from '../../core/json.ts';
import { finishMessage, type ReplyContext } from './accumulator.ts';
import { finishCall, CallIds } from './call-fragments.ts';
import type { Protocol, Ending, ReplyReader } from './exchange.ts';
import { dataUrl, type AnsweredCall, type AssistantTurn, type Part, type Turn } from './history.ts';
import type { Dialect } from './presets.ts';
import { BadAnswer, providerError } from './provider-error.ts';
import { ReplyText } from './reply-text.ts';
import { outputFormat, toolFor } from './schemas.ts';
import { usageOf } from './wire.ts';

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
  if (turn.role === 'user') return [{ role: 'user', content: turn.parts?.map(inputOf) ?? turn.content }];
  const results = turn.calls.map(({ id, result, parts }) => ({
    type: 'function_call_output',
    call_id: id,
    output: parts ? [{ type: 'input_text', text: result }, ...parts.map(inputOf)] : result,
  }));
  const rebuilt = [
    ...(turn.content ? [{ type: 'message', role: 'assistant', content: turn.content }] : []),
    ...turn.calls.map(callItem),
  ];
  return [...((dialect.returnReasoning && ownItems(turn)) || rebuilt), ...results];
}

function inputOf(part: Part): JsonObject {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  if (part.type === 'image') return { type: 'input_image', image_url: dataUrl(part), detail: 'auto' };
  return { type: 'input_file', filename: part.name, file_data: dataUrl(part) };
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

/** Folds the events of the Responses API, or one whole response, into a reply. */
class ResponsesReader implements ReplyReader {
  private readonly text: ReplyText;
  private readonly items = new Map<Json | undefined, JsonObject>();
  private response: JsonObject | undefined;

  constructor(report: (progress: Progress) => void) {
    this.text = new ReplyText(report);
  }

  get ended(): boolean {
    return this.response !== undefined;
  }

  get fingerprint(): string {
    return textOf(this.response?.id);
  }

  get reason(): string {
    const { status, incomplete_details } = objectOf(this.response);
    return `status ${toText(status)} ${textOf(objectOf(incomplete_details).reason)}`.trim();
  }

  add(events: JsonObject[]): void {
    for (const event of events) this.addEvent(event);
    this.text.flush();
  }

  finish(ending: Ending, { model, history, origin, maxTokens }: ReplyContext): ModelReply {
    const { response, text } = this;
    if (!response) throw new BadAnswer(ending === 'whole' ? 'foreign' : 'broken');
    const status = textOf(response.status) || 'completed';
    const cause = textOf(objectOf(response.incomplete_details).reason);
    if (cause === 'content_filter') throw new BadAnswer('filtered', this.reason);
    const atLimit = status === 'incomplete' && /^(max_(output_)?tokens|length|)$/.test(cause);
    if (status !== 'completed' && !atLimit) throw new BadAnswer('unfinished', this.reason);
    const usage = objectOf(response.usage);
    const output = listOf(response.output).map(objectOf);
    const items = output.length > 0 ? output : [...this.items.values()];
    // llama.cpp and Ollama call a cut answer completed.
    const truncated =
      atLimit ||
      items.at(-1)?.status === 'incomplete' ||
      (maxTokens !== undefined && usage.output_tokens === maxTokens);
    if (!text.reasoning) text.addReasoning(textOfItems(items, 'reasoning'));
    if (!text.started) text.addText(textOfItems(items, 'message'));

    const ids = new CallIds(history);
    const calls = items
      .filter(({ type }) => type === 'function_call')
      .map((item) => finishCall(ids.claim(textOf(item.call_id)), textOf(item.name), toText(item.arguments), truncated));
    const message = finishMessage(text, calls);
    if (origin && !truncated && items.every(isReplayable)) message.provider = { origin, data: { items } };
    return {
      message,
      finish: truncated ? 'length' : 'stop',
      usage: usageOf(usage),
      model: textOf(response.model) || model,
    };
  }

  private addEvent(event: JsonObject): void {
    const { text } = this;
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        return text.addText(textOf(event.delta));
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return text.addReasoning(textOf(event.delta));
      case 'response.reasoning_summary_part.added':
        return text.addReasoning(text.reasoning && '\n\n');
      case 'response.function_call_arguments.delta': {
        const item = this.items.get(event.output_index);
        if (item) item.arguments = textOf(item.arguments) + textOf(event.delta);
        return;
      }
      case 'response.output_item.added':
      case 'response.output_item.done':
        if (event.type.endsWith('added') && objectOf(event.item).type === 'message') text.addText(text.text && '\n\n');
        return void this.items.set(event.output_index, { ...objectOf(event.item) });
      case 'response.completed':
        return this.end(objectOf(event.response));
      case 'response.incomplete':
      case 'response.cancelled':
      case 'response.failed':
        return this.end({ ...objectOf(event.response), status: event.type.slice('response.'.length) });
      default:
        if (event.object === 'response') this.end(event);
    }
  }

  private end(response: JsonObject): void {
    if (response.status === 'failed') throw providerError(response.error ?? 'response.failed');
    this.response = response;
  }
}

function textOfItems(items: JsonObject[], type: string): string {
  return items
    .filter((item) => item.type === type)
    .map((item) => [...listOf(item.summary), ...listOf(item.content)].map(objectOf))
    .map((parts) => parts.map((part) => textOf(part.text) || textOf(part.refusal)).join(''))
    .filter(Boolean)
    .join('\n\n');
}

/** Reasoning that is only an id would have to be looked up, and the provider was told to store nothing. */
function isReplayable(item: JsonObject): boolean {
  return item.type !== 'reasoning' || Boolean(item.encrypted_content) || listOf(item.content).length > 0;
}
