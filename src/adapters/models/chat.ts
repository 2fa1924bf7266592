import { isObject, type JsonObject, objectOf, listOf, textOf, type Json } from '../../core/json.ts';
import { ChatAccumulator, type ChatData } from './accumulator.ts';
import type { Protocol } from './exchange.ts';
import { dataUrl, type AssistantTurn, type Part, type Turn } from './history.ts';
import type { Dialect } from './presets.ts';
import { BadAnswer, providerError } from './provider-error.ts';
import { outputFormat, toolFor } from './schemas.ts';
import { digester } from './wire.ts';

export const chat: Protocol = {
  path: '/chat/completions',

  body(request, turns, dialect, extra) {
    const { model, system, temperature, maxTokens } = request;
    const tools = request.tools.map((tool) => ({ type: 'function', function: toolFor(tool, dialect) }));
    const messages: JsonObject[] = system ? [{ role: 'system', content: system }] : [];
    const digestSoFar = digester(tools, messages);
    turns.forEach((turn, index) => messages.push(...messagesOf(turn, turns[index + 1], dialect, digestSoFar)));
    const body: JsonObject = { model, messages, stream: true, ...extra };
    if (dialect.streamUsage) body.stream_options = { include_usage: true, ...objectOf(extra.stream_options) };
    if (tools.length > 0) body.tools = tools;
    if (request.reasoningEffort) {
      for (const [key, value] of Object.entries(dialect.effort?.(request.reasoningEffort) ?? {})) {
        body[key] = isObject(value) ? { ...objectOf(extra[key]), ...value } : value;
      }
    } else if (tools.length > 0 && !dialect.reasoningWithTools) body.reasoning_effort ??= 'none';
    if (temperature !== undefined && dialect.temperature) body.temperature = temperature;
    if (maxTokens !== undefined) body[dialect.tokenLimit] = maxTokens;
    const format = outputFormat(request, dialect);
    if (format) {
      const { type, ...json_schema } = format;
      body.response_format = type === 'json_schema' ? { type, json_schema } : { type };
    }
    return body;
  },

  reader(report) {
    const accumulator = new ChatAccumulator(report);
    let last: JsonObject = {};
    return {
      get fingerprint() {
        return textOf(last.system_fingerprint);
      },
      get reason() {
        const { oddReason, finishReason, nativeReason } = accumulator;
        return `finish_reason ${[...new Set([oddReason || finishReason, nativeReason])].filter(Boolean).join(', ') || 'null'}`;
      },
      add(chunks, whole) {
        accumulator.add(chunks, whole);
        for (last of chunks) {
          const { error } = objectOf(listOf(last.choices)[0]);
          if (error) throw providerError(error);
        }
      },
      finish(ending, context) {
        const { finishReason, oddReason } = accumulator;
        if (ending === 'whole' && listOf(last.choices).length === 0)
          throw new BadAnswer('foreign', JSON.stringify(last));
        if (/^(error|insufficient_system_resource)$/.test(oddReason)) throw providerError(this.reason);
        if (/^(content_filter|sensitive$)/.test(oddReason)) throw new BadAnswer('filtered', this.reason);
        if (oddReason) throw new BadAnswer('unfinished', this.reason);
        const reply = accumulator.reply(context);
        // A gateway writes `[DONE]` also when the model behind it broke off. Only a finished reply has usage as well.
        const ended = finishReason || ending === 'whole' || (ending === 'marked' && reply.usage?.completion_tokens);
        if (!ended) throw new BadAnswer('broken');
        if (finishReason === 'tool_calls' && reply.finish === 'stop' && !reply.message.calls)
          throw new BadAnswer('lostCall');
        const data = objectOf(reply.message.provider?.data) as ChatData;
        if (data.details?.some(isSignedByClaude))
          data.signedFor = digester(listOf(context.body?.tools), listOf(context.body?.messages))();
        return reply;
      },
    };
  },
};

function isSignedByClaude({ format, signature }: JsonObject): boolean {
  return format ? textOf(format).startsWith('anthropic') : Boolean(signature);
}

function messagesOf(turn: Turn, next: Turn | undefined, dialect: Dialect, digestSoFar: () => number): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.parts ? contentOf(turn.parts) : turn.content }];
  const results = turn.calls.map(({ id, result }) => ({ role: 'tool', tool_call_id: id, content: result }));
  const messages = [assistantMessage(turn, dialect, digestSoFar), ...results];
  // A tool's message takes only text, so its pictures follow in one of the user's.
  const pictures = turn.calls.flatMap(({ parts }) => parts ?? []);
  if (results.length > 0 && (next?.role === 'user' || pictures.length > 0) && !dialect.userAfterTool) {
    messages.push({ role: 'assistant', content: 'I have the results.' });
  }
  if (pictures.length > 0)
    messages.push({ role: 'user', content: contentOf([{ type: 'text', text: 'The tools returned:' }, ...pictures]) });
  return messages;
}

/** Text alone stays one text, as a server for text models may refuse a list. */
function contentOf(parts: Part[]): Json {
  if (parts.every((part) => part.type === 'text')) return parts.map(({ text }) => text).join('\n\n');
  return parts.map((part): Json => {
    if (part.type === 'text') return part;
    if (part.type === 'image') return { type: 'image_url', image_url: { url: dataUrl(part) } };
    return { type: 'file', file: { filename: part.name, file_data: dataUrl(part) } };
  });
}

function assistantMessage(
  { content, calls, own }: AssistantTurn,
  dialect: Dialect,
  digestSoFar: () => number,
): JsonObject {
  const { reasoningField, details, extra, callExtras, signedFor } = objectOf(own?.data) as ChatData;
  const message: JsonObject = { role: 'assistant', content: content || dialect.emptyContent };
  if (dialect.missingReasoning !== undefined) message.reasoning_content = dialect.missingReasoning;
  // Claude refuses its own thinking once the system prompt, the tools or an earlier message has changed.
  if (dialect.returnReasoning && (signedFor === undefined || signedFor === digestSoFar())) {
    if (details) message.reasoning_details = details;
    else if (reasoningField && own?.reasoning) message[reasoningField] = own.reasoning;
  }
  if (extra) message.extra_content = extra;
  if (calls.length === 0) return message;

  const { missingSignature } = dialect;
  const extras =
    callExtras ?? (missingSignature && !extra ? [{ google: { thought_signature: missingSignature } }] : []);
  message.tool_calls = calls.map(({ id, name, arguments: text }, index) => {
    const call: JsonObject = { id, type: 'function', function: { name, arguments: text } };
    if (extras[index]) call.extra_content = extras[index];
    return call;
  });
  return message;
}
