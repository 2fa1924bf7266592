import { expect, test } from 'vitest';
import { askModel } from '../../../src/adapters/models/ask.ts';
import { toOtlp } from '../../../src/adapters/otel/otlp.ts';
import { agent, chainOf, codeTool } from '../../support/flows.ts';
import { status } from '../../support/model-server.ts';
import { hostWith, recorded } from '../../support/recorded.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';
import { serve } from '../models/asking.ts';

test('a run exports as OTLP/JSON in the GenAI conventions', async () => {
  const flow = chainOf([
    agent(['boom'], { temperature: 1 }),
    codeTool('boom', 'throw new Error("No")', { n: 'number' }),
  ]);
  const { trace } = await recorded(flow, hostWith({ model: scriptedModel([calls('boom', { n: 1 }), says('Sorry.')]) }));
  const { spans } = (toOtlp(trace) as any).resourceSpans[0].scopeSpans[0];
  const [root, invocation, chat, call, lastChat] = spans;
  const attributes = (span: any) => Object.fromEntries(span.attributes.map(({ key, value }: any) => [key, value]));

  expect(spans.map(({ name }: any) => name)).toEqual([
    'invoke_workflow Main',
    'invoke_agent agent',
    'chat scripted',
    'execute_tool boom',
    'chat scripted',
  ]);
  expect([root, invocation, chat, call].map((span) => span.parentSpanId)).toEqual([
    undefined,
    root.spanId,
    invocation.spanId,
    invocation.spanId,
  ]);
  expect(chat.endTimeUnixNano).toBe(call.startTimeUnixNano);
  expect(`${root.traceId} ${root.spanId} ${root.startTimeUnixNano}`).toMatch(/^[0-9a-f]{32} [0-9a-f]{16} \d{19}$/);
  expect(chat.kind).toBe(3);
  expect(attributes(chat)).toMatchObject({
    'gen_ai.usage.input_tokens': { intValue: '10' },
    'gen_ai.request.temperature': { doubleValue: 1 },
    'gen_ai.input.messages': { stringValue: '[{"role":"user","parts":[{"type":"text","content":"Go"}]}]' },
  });
  const asked = { type: 'tool_call', id: 'call_0_0', name: 'boom', arguments: { n: 1 } };
  const parsed = (span: any, name: string) => JSON.parse(attributes(span)[`gen_ai.${name}`].stringValue);
  expect(parsed(chat, 'output.messages')).toEqual([{ role: 'assistant', parts: [asked], finish_reason: 'tool_call' }]);
  expect(parsed(chat, 'tool.definitions')).toMatchObject([{ type: 'function', name: 'boom', parameters: {} }]);
  expect(parsed(lastChat, 'input.messages').slice(1)).toEqual([
    { role: 'assistant', parts: [asked] },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: 'call_0_0', response: expect.stringContaining('No') }] },
  ]);
  expect(attributes(call)).toMatchObject({ 'gen_ai.tool.call.id': { stringValue: 'call_0_0' }, 'error.type': {} });
  expect(call.status).toEqual({ code: 2, message: expect.stringContaining('No') });
});

test('half an emoji, for which a protobuf reader refuses the whole export, is replaced', async () => {
  const flow = chainOf([
    agent(['half', 'boom'], { outputSchema: { type: 'object' } }, { name: '😀\ud83d' }),
    codeTool('half', 'return "😀😀".slice(0, 3)', {}),
    codeTool('boom', 'throw new Error("😀😀".slice(0, 3))', {}),
  ]);
  const model = scriptedModel([calls('half', {}), calls('boom', {}), says('{}')]);
  const text = JSON.stringify(toOtlp((await recorded(flow, hostWith({ model }))).trace));
  expect(text).toContain('"stringValue":"😀\ufffd"');
  expect(text).not.toMatch(/(?<!\\)\\ud83d/);
  expect(text).toContain('{"key":"gen_ai.output.type","value":{"stringValue":"json"}}');
});

test('a failed call names its provider and model', async () => {
  const { connection } = await serve([status(401)], { preset: 'xai' });
  const model = (request, context) => askModel(connection, request, context);
  const { trace } = await recorded(chainOf([agent([], { reasoningEffort: 'low' })]), hostWith({ model }));
  const [, invocation, chat] = (toOtlp(trace) as any).resourceSpans[0].scopeSpans[0].spans;
  const provider = { key: 'gen_ai.provider.name', value: { stringValue: 'x_ai' } };
  expect(invocation.attributes).toContainEqual(provider);
  expect(chat.name).toBe(`chat ${connection.model}`);
  expect(chat.attributes).toEqual(
    expect.arrayContaining([
      provider,
      { key: 'gen_ai.request.stream', value: { boolValue: true } },
      { key: 'gen_ai.request.reasoning.level', value: { stringValue: 'low' } },
    ]),
  );
});
