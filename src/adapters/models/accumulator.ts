import type { AssistantMessage, Message, ToolCall, Usage } from '../../core/agent/message.ts';
import type { ModelReply, Progress } from '../../core/engine/host.ts';
import { isObject, type Json, type JsonObject, objectOf, listOf, textOf } from '../../core/json.ts';
import { CallFragments, CallIds } from './call-fragments.ts';
import { ReplyText } from './reply-text.ts';
import { usageOf } from './wire.ts';

export type ReplyContext = {
  /** Used when the stream names no model. */
  model: string;
  /** The messages so far, so that a call never repeats an earlier id. */
  history?: readonly Message[];
  /** Who may be sent this reply's provider data again. Without one, none is kept. */
  origin?: string;
  maxTokens?: number;
  /** The request that is answered. */
  body?: JsonObject;
};

/** What a Chat Completions provider wants back with its own message. */
export type ChatData = {
  reasoningField?: string;
  details?: JsonObject[];
  extra?: Json;
  callExtras?: Json[];
  /** The digest of the request that Claude signed `details` for. */
  signedFor?: number;
};

const lengthReason = /^(length|model_length|max_tokens|max_output_tokens|model_context_window_exceeded)$/i;
const normalReason =
  /^(stop(_sequence)?|eos(_token)?|end(_turn)?|(tool|function)_(calls?|use)|completed?|finished|normal)$/i;

/** Folds Chat Completions chunks, or one whole completion, into a reply. */
export class ChatAccumulator {
  /** The last one that was set. */
  finishReason = '';
  /** What the provider behind OpenRouter gave as its reason. */
  nativeReason = '';
  /** The first reason that is neither a normal end nor a length cut. A gateway may add a `stop` after it. */
  oddReason = '';
  private truncated = false;
  private model = '';
  private usage: Usage | null = null;
  private readonly text: ReplyText;
  private readonly fragments = new CallFragments();
  private readonly data: ChatData = {};

  constructor(report: (progress: Progress) => void) {
    this.text = new ReplyText(report);
  }

  /** Takes the chunks that arrived together, and reports their text once. */
  add(chunks: readonly unknown[], whole = false): void {
    for (const chunk of chunks) this.addChunk(objectOf(chunk), whole);
    this.text.flush();
  }

  reply({ model, history, origin }: ReplyContext): ModelReply {
    const calls = this.fragments.calls(new CallIds(history), this.truncated);
    const message = finishMessage(this.text, calls);
    const callExtras = this.fragments.extras();
    if (callExtras.some(Boolean)) this.data.callExtras = callExtras;
    if (origin && (calls.length > 0 || Object.keys(this.data).length > 0))
      message.provider = { origin, data: this.data };
    return { message, finish: this.truncated ? 'length' : 'stop', usage: this.usage, model: this.model || model };
  }

  private addChunk(chunk: JsonObject, whole: boolean): void {
    this.model ||= textOf(chunk.model);
    const usage = chunk.usage ?? objectOf(chunk.x_groq).usage;
    if (isObject(usage)) this.usage = usageOf(usage) ?? this.usage;
    const choice = objectOf(listOf(chunk.choices)[0]);
    // Perplexity sends both: in a stream `message` repeats all text so far, and in a whole reply `delta` is empty.
    const message = whole || !choice.delta ? choice.message : undefined;
    this.addDelta(objectOf(message ?? choice.delta), Boolean(message));
    const reason = textOf(choice.finish_reason).replace(/^null$/, '');
    this.finishReason = reason || this.finishReason;
    this.nativeReason = textOf(choice.native_finish_reason) || this.nativeReason;
    this.truncated ||= lengthReason.test(reason) || lengthReason.test(this.nativeReason);
    if (!lengthReason.test(reason) && !normalReason.test(reason)) this.oddReason ||= reason;
  }

  private addDelta(delta: JsonObject, whole: boolean): void {
    const reasoning = textOf(delta.reasoning_content) || textOf(delta.reasoning);
    if (reasoning) {
      this.data.reasoningField = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
      this.text.addReasoning(reasoning);
    }
    for (const detail of listOf(delta.reasoning_details)) {
      if (!isObject(detail)) continue;
      mergeDetail((this.data.details ??= []), detail);
      if (!reasoning) this.text.addReasoning(textOf(detail.text) || textOf(detail.summary));
    }
    this.text.addText(textOf(delta.content) || textOf(delta.refusal));
    for (const part of listOf(delta.content)) this.addPart(objectOf(part));
    if (delta.extra_content) this.data.extra = delta.extra_content;
    listOf(delta.tool_calls).forEach((fragment, index) => {
      this.fragments.add(whole ? { ...objectOf(fragment), index } : objectOf(fragment));
    });
  }

  private addPart({ type, text, thinking }: JsonObject): void {
    if (type !== 'thinking') return this.text.addText(textOf(text));
    this.text.addReasoning(textOf(thinking));
    for (const inner of listOf(thinking)) this.text.addReasoning(textOf(objectOf(inner).text));
  }
}

export function finishMessage(text: ReplyText, calls: ToolCall[]): AssistantMessage {
  text.end();
  const message: AssistantMessage = { role: 'assistant', content: text.text };
  if (text.reasoning.trim()) message.reasoning = text.reasoning;
  if (calls.length > 0) message.calls = calls;
  return message;
}

/** OpenRouter streams each entry in pieces, signature last, and refuses the pieces if they come back unmerged. */
function mergeDetail(details: JsonObject[], piece: JsonObject): void {
  const at = details.findLastIndex(({ type, index }) => type === piece.type && index === piece.index);
  const entry = details[at];
  if (!entry || piece.type === 'reasoning.encrypted' || (entry.signature && piece.text)) {
    details.push(piece);
    return;
  }
  const updates = Object.entries(piece)
    .filter(([, value]) => value)
    .map(([key, value]): [string, Json] => [
      key,
      key === 'text' || key === 'summary' ? textOf(entry[key]) + textOf(value) : value,
    ]);
  details[at] = { ...entry, ...Object.fromEntries(updates) };
}
