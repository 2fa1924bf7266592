import { expect, test } from 'vitest';
import { Span } from '../../../src/core/engine/span.ts';
import { Trace } from '../../../src/core/engine/trace.ts';
import { agent, chainOf, output, tool } from '../../support/flows.ts';
import { fakeHttp, hostWith, request } from '../../support/recorded.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const throughJson = (value: unknown) => JSON.parse(JSON.stringify(value));

function fold(events: any[]) {
  const trace = new Trace();
  for (const event of events) trace.add(event);
  return [...trace.spans.values()];
}

test('a run’s events give the same trace after a trip through JSON', async () => {
  const model = scriptedModel([calls('look_up', {}), says('Done.')]);
  const flow = chainOf([
    agent(['look_up']),
    output({ text: '{{agent.response}}' }),
    request('look_up', {}, { tool: tool('look_up') }),
  ]);
  const { events, status } = await run(flow, { model, http: fakeHttp() });
  const spans = fold(throughJson(events));

  expect(status).toBe('succeeded');
  expect(spans).toEqual(fold(events));
  const answered = spans.flatMap(({ exchanges }) => exchanges).filter(({ response }) => response);
  expect(answered.map(({ effect }) => effect)).toEqual(['model', 'http', 'model']);
});

test('equal requests that overlap in one span each keep their own response and sent body', async () => {
  const delays = [20, 0];
  const host = hostWith({
    async http(_request, { report }) {
      const body = delays.shift()!;
      await new Promise((resolve) => setTimeout(resolve, body));
      report({ type: 'sent', url: '/', body });
      return { status: 200, headers: {}, body };
    },
  });
  const events: any[] = [];
  const span = Span.root(host, (event) => events.push(event), 'run', { role: 'flow', name: 'Flow', flowId: 'flow' });
  const request = { method: 'GET', url: '/', headers: {}, timeoutMs: 1000 };
  await Promise.all([span.perform('http', request), span.perform('http', request)]);

  expect(fold(throughJson(events))[0].exchanges).toMatchObject([
    { sent: { body: 20 }, response: { body: 20 } },
    { sent: { body: 0 }, response: { body: 0 } },
  ]);
});
