import type { ModelReply } from '../../core/engine/host.ts';
import { isObject, listOf, objectOf, type Json, type JsonObject } from '../../core/json.ts';

/**
 * Claude caches a request only up to a mark. The first mark, after the tools and the system prompt, serves every
 * conversation. The second, at the end, serves this one's next request.
 *
 * A `cache_control` among the connection's extra fields becomes the mark, and null asks for none. It is not sent at
 * the top of the request, where some of Claude's hosts refuse it.
 */
export function withCacheMarks({ cache_control = { type: 'ephemeral' }, ...body }: JsonObject): JsonObject {
  if (!isObject(cache_control)) return body;
  const marked = (content: Json | undefined): Json[] => {
    const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content);
    return parts.map((part, index) => (index === parts.length - 1 ? { ...objectOf(part), cache_control } : part));
  };
  const messages = listOf(body.messages).map(objectOf);
  body.messages = messages.map((message, index) =>
    message.role === 'system' || index === messages.length - 1
      ? { ...message, content: marked(message.content) }
      : message,
  );
  // The Messages API has the system prompt apart from the messages. Only there do tools take a mark.
  if (body.system) body.system = marked(body.system);
  else if (objectOf(listOf(body.tools)[0]).input_schema) body.tools = marked(body.tools);
  return body;
}

/** OpenRouter does not say how long what it wrote is kept, so the mark that the connection asked for has to. */
export function withCacheLife(reply: ModelReply, { cache_control }: JsonObject): ModelReply {
  const { usage } = reply;
  if (!usage?.cache_write_tokens || objectOf(cache_control).ttl !== '1h') return reply;
  return { ...reply, usage: { cache_write_1h_tokens: usage.cache_write_tokens, ...usage } };
}
