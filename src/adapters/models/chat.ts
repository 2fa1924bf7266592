import type { JsonObject } from '../../core/json.ts';
import { ChatAccumulator, type ChatData } from './accumulator.ts';
import type { AssistantTurn, Turn } from './history.ts';
import type { Dialect } from './presets.ts';
import type { Protocol } from './protocol.ts';
import { BadAnswer, providerError } from './provider-error.ts';
import { outputFormat, toolFor } from './schemas.ts';
import { listOf, objectOf, textOf } from './wire.ts';

export const chat: Protocol = {
  path: '/chat/completions',

  body(request, turns, dialect) {
    const { model, system, tools, temperature, maxTokens } = request;
    const messages = turns.flatMap((turn, index) => messagesOf(turn, turns[index + 1], dialect));
    if (system) messages.unshift({ role: 'system', content: system });
    const body: JsonObject = { model, messages, stream: true };
    if (dialect.streamUsage) body.stream_options = { include_usage: true };
    if (tools.length > 0) body.tools = tools.map((tool) => ({ type: 'function', function: toolFor(tool, dialect) }));
    if (tools.length > 0 && dialect.reasoningEffort) body.reasoning_effort = dialect.reasoningEffort;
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
      add(chunks) {
        accumulator.add(chunks);
        for (last of chunks) {
          const { error } = objectOf(listOf(last.choices)[0]);
          if (error) throw providerError(error);
        }
      },
      finish(ending, context) {
        const reason = accumulator.finishReason;
        if (ending === 'whole' && listOf(last.choices).length === 0)
          throw new BadAnswer('foreign', JSON.stringify(last));
        if (ending === 'closed' && !reason) throw new BadAnswer('broken');
        if (reason === 'error' || reason === 'insufficient_system_resource')
          throw providerError(`finish_reason ${reason}`);
        if (reason.startsWith('content_filter')) throw new BadAnswer('filtered');
        return accumulator.reply(context);
      },
    };
  },
};

function messagesOf(turn: Turn, next: Turn | undefined, dialect: Dialect): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.content }];
  const results = turn.calls.map(({ id, result }) => ({ role: 'tool', tool_call_id: id, content: result }));
  const messages = [assistantMessage(turn, dialect), ...results];
  if (results.length > 0 && next?.role === 'user' && !dialect.userAfterTool) {
    messages.push({ role: 'assistant', content: 'I have the results.' });
  }
  return messages;
}

function assistantMessage({ content, calls, own }: AssistantTurn, dialect: Dialect): JsonObject {
  const { reasoningField, details, extra, callExtras } = objectOf(own?.data) as ChatData;
  const message: JsonObject = { role: 'assistant', content: content || dialect.emptyContent };
  if (dialect.missingReasoning !== undefined) message.reasoning_content = dialect.missingReasoning;
  if (dialect.returnReasoning) {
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
