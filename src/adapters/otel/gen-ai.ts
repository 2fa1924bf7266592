import type { Message } from '../../core/agent/message.ts';
import type { Exchange, SpanRecord, Trace } from '../../core/engine/trace.ts';
import { isObject, own, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';

export type Attributes = Record<string, Json | undefined>;

/** A span in the words of the GenAI semantic conventions. `client` is for a call to a server. */
export interface Description {
  name: string;
  client?: boolean;
  attributes: Attributes;
}

type ModelExchange = Extract<Exchange, { effect: 'model' }>;

/** The presets whose provider the conventions name differently. */
const providers: Record<string, string> = {
  azure: 'azure.ai.openai',
  gemini: 'gcp.gemini',
  kimi: 'moonshot_ai',
  mistral: 'mistral_ai',
  xai: 'x_ai',
};

export function describeSpan(span: SpanRecord, trace: Trace): Description {
  const { subject, inputs, ending, progress } = span;
  const { role, name, nodeId } = subject;
  const exchange = span.exchanges.findLast(({ effect }) => effect === 'model' || effect === 'knowledge');
  if (exchange?.effect === 'model') return describeChat(span, exchange);
  if (role === 'flow') return operation('invoke_workflow', name, { 'gen_ai.workflow.name': name });
  if (role === 'tool') {
    return operation('execute_tool', name, {
      'gen_ai.tool.name': name,
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.call.id': exchangeIn(trace, span.parent)?.response?.message.calls?.[placeOfCall(span)]?.id,
      'gen_ai.tool.call.arguments': inputs && JSON.stringify(inputs),
      'gen_ai.tool.call.result': ending?.status === 'succeeded' ? toText(ending.output) : undefined,
    });
  }
  if (progress?.unit === 'iterations') {
    return operation('invoke_agent', name, {
      'gen_ai.agent.name': name,
      'gen_ai.agent.id': nodeId,
      'gen_ai.provider.name': providerOf(exchangeIn(trace, span.children[0])),
    });
  }
  if (exchange?.effect !== 'knowledge') return { name, attributes: {} };
  const { knowledgeBaseId, query } = exchange.request;
  return operation('retrieval', knowledgeBaseId, {
    'gen_ai.data_source.id': knowledgeBaseId,
    'gen_ai.retrieval.query.text': query,
  });
}

function operation(name: string, target: string | undefined, attributes: Attributes): Description {
  return { name: target ? `${name} ${target}` : name, attributes: { 'gen_ai.operation.name': name, ...attributes } };
}

function exchangeIn({ spans }: Trace, key: string | null | undefined): ModelExchange | undefined {
  return (key ? spans.get(key) : undefined)?.exchanges.findLast((exchange) => exchange.effect === 'model');
}

function placeOfCall({ key }: SpanRecord): number {
  return Number.parseInt(key.slice(key.lastIndexOf('/') + 1));
}

function providerOf(exchange: ModelExchange | undefined): string {
  const provider =
    exchange?.response?.provider ?? exchange?.sent?.provider ?? (exchange?.response?.demo ? 'tabloom.demo' : 'unknown');
  return own(providers, provider) ?? provider;
}

function describeChat(span: SpanRecord, exchange: ModelExchange): Description {
  const { request, response: reply, sent } = exchange;
  const model = isObject(sent?.body) ? toText(sent.body.model) : (request.model ?? reply?.model);
  const finish = reply && (reply.message.calls?.length ? 'tool_call' : reply.finish);
  // A reused reply cost nothing, and a backend would add it to the bill.
  const usage = span.ending?.reused ? undefined : reply?.usage;
  const description = operation('chat', model, {
    'gen_ai.provider.name': providerOf(exchange),
    'gen_ai.request.model': model,
    'gen_ai.request.temperature': request.temperature,
    'gen_ai.request.max_tokens': request.maxTokens,
    'gen_ai.request.reasoning.level': request.reasoningEffort,
    'gen_ai.request.stream': true,
    'gen_ai.output.type': request.outputSchema && 'json',
    'gen_ai.response.model': reply?.model,
    'gen_ai.response.finish_reasons': finish && [finish],
    'gen_ai.response.time_to_first_chunk': span.firstTokenAt && (span.firstTokenAt - span.startedAt) / 1000,
    'gen_ai.usage.input_tokens': usage?.prompt_tokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cache_read_tokens,
    'gen_ai.usage.cache_creation.input_tokens': usage?.cache_write_tokens,
    'gen_ai.usage.output_tokens': usage?.completion_tokens,
    'gen_ai.system_instructions': request.system
      ? JSON.stringify([{ type: 'text', content: request.system }])
      : undefined,
    'gen_ai.tool.definitions': JSON.stringify(request.tools.map((tool) => ({ type: 'function', ...tool }))),
    'gen_ai.input.messages': JSON.stringify(request.messages.map(toMessage)),
    'gen_ai.output.messages': reply && JSON.stringify([{ ...toMessage(reply.message), finish_reason: finish }]),
  });
  return { ...description, client: true };
}

function toMessage(message: Message): JsonObject {
  const { role, content } = message;
  if (role === 'tool') return { role, parts: [{ type: 'tool_call_response', id: message.callId, response: content }] };
  const { reasoning = '', calls = [] } = role === 'assistant' ? message : {};
  const texts = Object.entries({ reasoning, text: content }).filter(([, text]) => text);
  const called = calls.map(({ id, name, arguments: text }) => ({
    type: 'tool_call',
    id,
    name,
    arguments: tryParseJson(text) ?? text,
  }));
  return { role, parts: [...texts.map(([type, text]) => ({ type, content: text })), ...called] };
}
