import type { Message } from './message.ts';

/**
 * Errs on the high side without a tokenizer. Current ones take about four characters of English for a token,
 * fewer of JSON, and one to one and a half of Chinese.
 */
export function estimateTokens(text: string): number {
  let wide = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 0x7f) wide++;
  return Math.ceil(wide + (text.length - wide) / 3.5);
}

const messageOverhead = 4;
/** About what providers count for a photo or a page. It also stands in for a file that no model has been shown yet. */
export const pictureTokens = 1500;

/** Replaces the messages instead of changing them, since the requests that were made from them are on record. */
export function noteFileTokens(messages: Message[], byId: Record<string, number>): void {
  for (const [index, message] of messages.entries()) {
    if (message.role === 'assistant' || !message.files || message.fileTokens !== undefined) continue;
    messages[index] = { ...message, fileTokens: message.files.reduce((sum, { id }) => sum + (byId[id] ?? 0), 0) };
  }
}

export function estimateMessages(messages: readonly Message[]): number {
  let tokens = 0;
  for (const message of messages) {
    tokens += messageOverhead + estimateTokens(message.content);
    if (message.role !== 'assistant') {
      tokens += message.fileTokens ?? (message.files?.length ?? 0) * pictureTokens;
      continue;
    }
    tokens += estimateTokens(message.reasoning ?? '');
    for (const call of message.calls ?? []) tokens += messageOverhead + estimateTokens(call.name + call.arguments);
  }
  return tokens;
}

/**
 * Keeps the newest turns that fit the budget. Of the next older one, the question and the answer may still fit
 * without the tool rounds between them. Either way, a call is never parted from its result.
 */
export function trimHistory(turns: readonly Message[][], budget: number): { kept: Message[]; dropped: Message[] } {
  let room = budget;
  let first = turns.length;
  for (let size; first > 0 && (size = estimateMessages(turns[first - 1]!)) <= room; first--) room -= size;
  const kept = turns.slice(first).flat();
  const edge = turns[first - 1];
  const ends = edge ? [...edge.slice(0, 1), ...edge.slice(-1)] : [];
  if (!edge || estimateMessages(ends) > room) return { kept, dropped: turns.slice(0, first).flat() };
  return { kept: [...ends, ...kept], dropped: [...turns.slice(0, first - 1).flat(), ...edge.slice(1, -1)] };
}
