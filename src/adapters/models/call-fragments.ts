import type { ToolCall, Message } from '../../core/agent/message.ts';
import { toText, type Json, type JsonObject, objectOf, tryParseJson, textOf } from '../../core/json.ts';

type Draft = {
  index: Json | undefined;
  id: string;
  name: string;
  /** All argument fragments joined, then the last one and the one before it. */
  text: string;
  last: string;
  previous: string;
  extra: Json;
};

/** Rebuilds tool calls from the `tool_calls` fragments of a Chat Completions stream. */
export class CallFragments {
  private readonly drafts: Draft[] = [];
  private readonly byIndex = new Map<Json, Draft>();
  private readonly byId = new Map<string, Draft>();

  add(fragment: JsonObject): void {
    const call = objectOf(fragment.function);
    const index = fragment.index ?? undefined;
    const id = textOf(fragment.id);
    const name = textOf(call.name);
    const text = toText(call.arguments);
    const extra = fragment.extra_content ?? null;
    if (!id && !name && !text && !extra) return;

    let draft = this.find(index, id) ?? (name ? undefined : this.unfinishedBefore(text));
    if (!draft || (name && opensAnother(draft, id, name, text))) {
      draft = { index, id: '', name: '', text: '', last: '', previous: '', extra: null };
      this.drafts.push(draft);
      if (index !== undefined) this.byIndex.set(index, draft);
    }
    if (id && !draft.id) {
      draft.id = id;
      this.byId.set(id, draft);
    }
    if (name !== draft.name) draft.name += name;
    if (extra) draft.extra = extra;
    if (text) {
      draft.text += text;
      draft.previous = draft.last;
      draft.last = text;
    }
  }

  /** The `extra_content` of each call, in call order. */
  extras(): Json[] {
    return this.drafts.map((draft) => draft.extra);
  }

  calls(ids: CallIds, truncated: boolean): ToolCall[] {
    return this.drafts.map((draft) =>
      // In a cut call, an inner object could pass for the arguments sent again.
      finishCall(ids.claim(draft.id), draft.name, truncated ? draft.text : argumentsOf(draft), truncated),
    );
  }

  private find(index: Json | undefined, id: string): Draft | undefined {
    const known = id ? this.byId.get(id) : undefined;
    if (index === undefined) return known ?? this.drafts.at(-1);
    return known?.index === index ? known : this.byIndex.get(index);
  }

  /** Some vLLM hosts send the end of a call's arguments under the next index. */
  private unfinishedBefore(text: string): Draft | undefined {
    const last = this.drafts.at(-1);
    return text && !text.trimStart().startsWith('{') && last?.text && !parses(last.text) ? last : undefined;
  }
}

export function finishCall(id: string, name: string, text: string, truncated: boolean): ToolCall {
  if (truncated && !parses(text)) return { id, name, arguments: text, cut: true };
  return { id, name, arguments: ['', 'null'].includes(text.trim()) ? '{}' : text };
}

function opensAnother(draft: Draft, id: string, name: string, text: string): boolean {
  if (!draft.name) return false;
  if (id && draft.id && id !== draft.id) return true;
  // With no id to tell calls apart, only finished arguments show that the earlier call is over.
  if (!draft.last.endsWith('}')) return false;
  return (name !== draft.name || (text.startsWith('{') && text !== draft.text && !id)) && parses(draft.text);
}

/** Some proxies send the arguments again whole, or each time from the start. */
function argumentsOf({ text, last, previous }: Draft): string {
  if (!previous) return text;
  const resent = last.startsWith(previous) || last.startsWith(text.slice(0, -last.length));
  return resent && !parses(text) && parses(last) ? last : text;
}

/** Keeps tool call ids unique within a conversation. The ids it makes are nine alphanumerics, which every provider takes. */
export class CallIds {
  private readonly taken = new Set<string>();
  private count = 0;

  constructor(history: readonly Message[] = []) {
    for (const message of history) {
      if (message.role === 'assistant') for (const call of message.calls ?? []) this.taken.add(call.id);
    }
  }

  /** The wanted id, or a new one if that is empty or taken. */
  claim(wanted: string): string {
    let id = wanted;
    while (!id || this.taken.has(id)) id = `call${(++this.count).toString(36).padStart(5, '0')}`;
    this.taken.add(id);
    return id;
  }
}

const parses = (text: string): boolean => tryParseJson(text) !== undefined;
