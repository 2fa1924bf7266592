import type { RawMessageStreamEvent, StopReason } from '@anthropic-ai/sdk/resources/messages';
import type { Usage } from '../../../core/agent/message.ts';
import type { ModelReply, Progress } from '../../../core/engine/host.ts';
import { listOf, objectOf, textOf, toText, tryParseJson, type Json, type JsonObject } from '../../../core/json.ts';
import { finishMessage, type ReplyContext } from '../accumulator.ts';
import { CallIds, finishCall } from '../call-fragments.ts';
import type { Ending, ReplyReader } from '../exchange.ts';
import { BadAnswer, providerError } from '../provider-error.ts';
import { ReplyText } from '../reply-text.ts';
import { usageOf } from '../wire.ts';
import { digesterOf, type ClaudeData } from './request.ts';

/** A content block, and the JSON text of its `input` so far. */
type Draft = { block: JsonObject; input: string };

/** A reason that is not listed counts as unfinished. */
const outcomes: Record<StopReason, 'stop' | 'length' | 'overflow' | 'filtered' | 'unfinished'> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'stop',
  max_tokens: 'length',
  model_context_window_exceeded: 'overflow',
  refusal: 'filtered',
  // Only tools that run at Anthropic pause a turn, and none is offered.
  pause_turn: 'unfinished',
  schema_enforcement_failed: 'unfinished',
};

/** Folds the events of the Messages API, or one whole message, into a reply. */
export class MessagesReader implements ReplyReader {
  readonly fingerprint = '';
  ended = false;
  private readonly text: ReplyText;
  private readonly drafts = new Map<Json | undefined, Draft>();
  /** The message's own fields, with those of each `message_delta` laid over them. */
  private message: JsonObject | undefined;
  private readonly counts: JsonObject = {};

  constructor(report: (progress: Progress) => void) {
    this.text = new ReplyText(report);
  }

  get reason(): string {
    const { stop_reason, stop_details } = objectOf(this.message);
    const { category, explanation } = objectOf(stop_details);
    return [`stop_reason ${textOf(stop_reason)}`, textOf(category), textOf(explanation)].filter(Boolean).join(', ');
  }

  add(events: JsonObject[]): void {
    for (const event of events) if (!this.ended) this.addEvent(event);
    this.text.flush();
  }

  finish(ending: Ending, { model, history, origin, body = {} }: ReplyContext): ModelReply {
    const stopReason = textOf(this.message?.stop_reason);
    if (!stopReason) throw new BadAnswer(ending === 'whole' && !this.message ? 'foreign' : 'broken');
    const outcome = outcomes[stopReason as StopReason] ?? 'unfinished';
    if (outcome === 'overflow') throw providerError(this.reason, 400);
    if (outcome !== 'stop' && outcome !== 'length') throw new BadAnswer(outcome, this.reason);

    const drafts = [...this.drafts.values()];
    const ids = new CallIds(history);
    const calls = drafts.flatMap(({ block, input }, index) => {
      if (block.type !== 'tool_use') return [];
      const isCut = outcome === 'length' && index === drafts.length - 1;
      const text = isCut ? input : input || toText(block.input);
      return finishCall(ids.claim(textOf(block.id)), textOf(block.name), text, isCut);
    });
    if (stopReason === 'tool_use' && calls.length === 0) throw new BadAnswer('lostCall');
    const message = finishMessage(this.text, calls);
    const blocks = drafts
      .map(({ block, input }) => (input ? { ...block, input: tryParseJson(input) ?? {} } : block))
      // Thinking that was cut has no signature, and would be refused.
      .filter(({ type, signature }) => type !== 'thinking' || signature);
    if (origin && blocks.some(({ type }) => type !== 'text' && type !== 'tool_use')) {
      message.provider = { origin, data: { blocks, signedFor: digesterOf(body)() } satisfies ClaudeData };
    }
    return { message, finish: outcome, usage: this.usage(), model: textOf(this.message?.model) || model };
  }

  /** Anthropic's `input_tokens` leaves out what went to or came from the cache. */
  private usage(): Usage | null {
    const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = this.counts;
    const parts = [input_tokens, cache_read_input_tokens, cache_creation_input_tokens].filter(
      (part) => typeof part === 'number',
    );
    return usageOf({ ...this.counts, input_tokens: parts.length > 0 ? parts.reduce((sum, part) => sum + part) : null });
  }

  /** Anthropic may add kinds of event, which a client is to pass over. */
  private addEvent(event: JsonObject): void {
    switch (event.type as RawMessageStreamEvent['type'] | 'message') {
      case 'message':
        return this.start(event);
      case 'message_start':
        return this.start(objectOf(event.message));
      case 'content_block_start':
        return this.open(event.index, objectOf(event.content_block));
      case 'content_block_delta':
        return this.extend(event.index, objectOf(event.delta));
      case 'content_block_stop':
        return;
      case 'message_delta':
        this.message = { ...this.message, ...objectOf(event.delta) };
        return this.count(event.usage);
      case 'message_stop':
        this.ended = true;
    }
  }

  private start(message: JsonObject): void {
    // A gateway that tries again in mid-stream would splice two answers.
    if (this.drafts.size > 0) throw new BadAnswer('broken');
    this.message = message;
    this.count(message.usage);
    listOf(message.content).forEach((block, index) => this.open(index, objectOf(block)));
  }

  /** Counts are totals so far. One that is null has not changed. */
  private count(usage: Json | undefined): void {
    for (const [key, count] of Object.entries(objectOf(usage))) if (count !== null) this.counts[key] = count;
  }

  private open(index: Json | undefined, block: JsonObject): void {
    this.drafts.set(index, { block, input: '' });
    if (block.type === 'text') this.text.addText(textOf(block.text));
    if (block.type === 'thinking') this.think('', textOf(block.thinking));
  }

  private extend(index: Json | undefined, delta: JsonObject): void {
    const draft = this.drafts.get(index);
    if (!draft) throw new BadAnswer('broken');
    const { block } = draft;
    if (delta.type === 'input_json_delta') draft.input += textOf(delta.partial_json);
    else if (delta.type === 'signature_delta') block.signature = textOf(delta.signature);
    else if (delta.type === 'text_delta') {
      this.text.addText(textOf(delta.text));
      block.text = textOf(block.text) + textOf(delta.text);
    } else if (delta.type === 'thinking_delta') {
      this.think(textOf(block.thinking), textOf(delta.thinking));
      block.thinking = textOf(block.thinking) + textOf(delta.thinking);
    }
  }

  /** Each block of thinking starts a paragraph. */
  private think(before: string, more: string): void {
    this.text.addReasoning(more && !before && this.text.reasoning ? `\n\n${more}` : more);
  }
}
