import type { Usage } from '../../core/agent/message.ts';
import type { JsonObject } from '../../core/json.ts';

export function usageOf(prompt: unknown, completion: unknown, total: unknown): Usage | null {
  if (![prompt, completion, total].some((count) => typeof count === 'number')) return null;
  const prompt_tokens = typeof prompt === 'number' ? prompt : 0;
  const written = typeof completion === 'number' ? completion : 0;
  const total_tokens = typeof total === 'number' ? total : prompt_tokens + written;
  // Gemini and xAI count thinking in the total alone, though they bill it as output.
  const completion_tokens = prompt_tokens > 0 ? Math.max(written, total_tokens - prompt_tokens) : written;
  return { prompt_tokens, completion_tokens, total_tokens };
}

/** A request's JSON. Text that was cut by length can hold half an emoji, whose escape strict parsers refuse. */
export function requestText(body: JsonObject): string {
  const text = JSON.stringify(body);
  return !text.includes('\\ud')
    ? text
    : text.replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape === '\\\\' ? escape : '\uFFFD'));
}

/** A short stand-in for a text. Given the digest of what came before, it stands for both. */
export function digest(text: string, before = 0): number {
  let hash = before;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0;
  return hash;
}
