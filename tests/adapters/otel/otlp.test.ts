import { expect, test } from 'vitest';
import { toOtlp } from '../../../src/adapters/otel/otlp.ts';
import { agent, chainOf, codeTool } from '../../support/flows.ts';
import { hostWith, recorded } from '../../support/recorded.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

test('a run exports as OTLP/JSON in the GenAI conventions', async () => {
  const flow = chainOf([
    agent(['boom'], { temperature: 1 }),
    codeTool('boom', 'throw new Error("No")', { n: 'number' }),
  ]);
  const { trace } = await recorded(flow, hostWith({ model: scriptedModel([calls('boom', { n: 1 }), says('Sorry.')]) }));
  const { spans } = (toOtlp(trace) as any).resourceSpans[0].scopeSpans[0];
  const [root, invocation, chat, call] = spans;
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
    chat.spanId,
  ]);
  expect(`${root.traceId} ${root.spanId} ${root.startTimeUnixNano}`).toMatch(/^[0-9a-f]{32} [0-9a-f]{16} \d{19}$/);
  expect(chat.kind).toBe(3);
  expect(attributes(chat)).toMatchObject({
    'gen_ai.usage.input_tokens': { intValue: '10' },
    'gen_ai.request.temperature': { doubleValue: 1 },
    'gen_ai.input.messages': { stringValue: '[{"role":"user","parts":[{"type":"text","content":"Go"}]}]' },
  });
  expect(attributes(call)).toMatchObject({ 'gen_ai.tool.call.id': { stringValue: 'call_0_0' }, 'error.type': {} });
  expect(call.status).toEqual({ code: 2, message: expect.stringContaining('No') });
});
