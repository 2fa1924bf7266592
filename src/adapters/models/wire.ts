import type { Usage } from '../../core/agent/message.ts';
import { objectOf, type Json, type JsonObject } from '../../core/json.ts';

const countIn = (...places: unknown[]): number | undefined =>
  places.find((count): count is number => typeof count === 'number' && count > 0);

/** Reads the `usage` of any API. Providers differ in where they count cached tokens. */
export function usageOf(usage: JsonObject): Usage | null {
  const { prompt_tokens: prompt = usage.input_tokens, completion_tokens: completion = usage.output_tokens } = usage;
  if (![prompt, completion, usage.total_tokens].some((count) => typeof count === 'number')) return null;
  const prompt_tokens = countIn(prompt) ?? 0;
  const written = countIn(completion) ?? 0;
  const total_tokens = countIn(usage.total_tokens) ?? prompt_tokens + written;
  // Gemini and xAI count thinking in the total alone, though they bill it as output.
  const completion_tokens = prompt_tokens > 0 ? Math.max(written, total_tokens - prompt_tokens) : written;
  const result: Usage = { prompt_tokens, completion_tokens, total_tokens };
  const details = objectOf(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const { cached_tokens, prompt_cache_hit_tokens, num_cached_tokens, cache_read_input_tokens } = usage;
  const read = countIn(
    details.cached_tokens,
    cached_tokens,
    prompt_cache_hit_tokens,
    num_cached_tokens,
    cache_read_input_tokens,
  );
  const stored = countIn(
    details.cache_write_tokens,
    details.cache_creation_input_tokens,
    usage.cache_creation_input_tokens,
  );
  if (read) result.cache_read_tokens = read;
  if (stored) result.cache_write_tokens = stored;
  const storedLong = countIn(objectOf(usage.cache_creation).ephemeral_1h_input_tokens);
  if (storedLong) result.cache_write_1h_tokens = storedLong;
  return result;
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

/** Gives the digest of what precedes a list of messages, and of that list, which may still grow. Each message is read once. */
export function digester(head: Json[], messages: Json[]): () => number {
  let hash: number | undefined;
  let read = 0;
  return () => {
    hash ??= digest(JSON.stringify(head));
    for (; read < messages.length; read++) hash = digest(JSON.stringify(messages[read]), hash);
    return hash;
  };
}
