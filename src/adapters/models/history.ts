import type { AssistantMessage, Message, ToolCall } from '../../core/agent/message.ts';
import { cached } from '../../core/cached.ts';
import { isObject, tryParseJson, type Json } from '../../core/json.ts';
import { CallIds } from './call-fragments.ts';
import type { Dialect } from './presets.ts';

/** A piece of what a model is shown of a file. */
export type Part =
  { type: 'text'; text: string } | { type: 'image' | 'pdf'; name: string; mediaType: string; base64: string };

/** `parts` are the pictures in its result. */
export type AnsweredCall = { id: string; name: string; arguments: string; result: string; parts?: Part[] };

/** With files, `parts` are all of the message: they, then its text. */
export type UserTurn = { role: 'user'; content: string; parts?: Part[] };

export type AssistantTurn = {
  role: 'assistant';
  content: string;
  calls: AnsweredCall[];
  /** Present only when the model now asked is the one that wrote the message. */
  own?: { reasoning?: string; data: Json };
};

export type Turn = UserTurn | AssistantTurn;

/** A history that any provider accepts: every call is well formed and has its result, and nothing is empty. */
export function turnsOf(
  messages: readonly Message[],
  origin: string,
  dialect: Dialect,
  partsOf?: (message: Message) => Part[],
): Turn[] {
  const ids = new CallIds();
  const turns: Turn[] = [];
  /** Calls still without a result, by the id they have in the history. */
  let open: { callId: string; call: AnsweredCall }[] = [];
  for (const message of messages) {
    const parts = partsOf?.(message);
    if (message.role === 'user') {
      const { role, content } = message;
      const said: Part[] = parts && content.trim() ? [{ type: 'text', text: content }] : [];
      turns.push(parts?.length ? { role, content, parts: [...parts, ...said] } : { role, content });
    } else if (message.role === 'tool') {
      const at = open.findIndex(({ callId }) => callId === message.callId);
      const [answered] = at < 0 ? [] : open.splice(at, 1);
      if (answered) answered.call.result = message.content.trim() ? message.content : '(no output)';
      if (answered && parts?.length) answered.call.parts = parts;
    } else if (message.content.trim() || message.calls?.length) {
      const turn = assistantTurn(message, ids, origin, dialect);
      open = turn.calls.map((call, index) => ({ callId: message.calls?.[index]?.id ?? '', call }));
      turns.push(turn);
    }
  }
  return turns;
}

export function dataUrl({ mediaType, base64 }: Exclude<Part, { type: 'text' }>): string {
  return `data:${mediaType};base64,${base64}`;
}

/** Each round sends every earlier call again, and would parse and check them all. */
const checked = new WeakMap<ToolCall, Pick<ToolCall, 'name' | 'arguments'>>();

function wellFormed(call: ToolCall): Pick<ToolCall, 'name' | 'arguments'> {
  return cached(checked, call, () => ({
    // The name of a tool that does not exist is whatever the model made up.
    name: call.name.replace(/[^\w-]|^[^a-z_]|^$/gi, '_').slice(0, 64),
    arguments: isObject(tryParseJson(call.arguments)) ? call.arguments : '{}',
  }));
}

function assistantTurn(message: AssistantMessage, ids: CallIds, origin: string, dialect: Dialect): AssistantTurn {
  const { content, reasoning, provider } = message;
  const own = provider?.origin === origin ? { reasoning, data: provider.data } : undefined;
  const calls = (message.calls ?? []).map((call) => {
    const { name, arguments: text } = wellFormed(call);
    const id = ids.claim(own || dialect.callId.test(call.id) ? call.id : '');
    return { id, name, arguments: text, result: 'This call was not run.' };
  });
  return { role: 'assistant', content: content.trim() ? content : '', calls, own };
}
