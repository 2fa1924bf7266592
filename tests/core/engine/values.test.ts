import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { chainOf, flowOf, input, output } from '../../support/flows.ts';
import { problemsOf, run } from '../../support/run.ts';

const echo = (field: object) => chainOf([input({ name: 'a', ...field }), output({ a: '{{in.a}}' })]);

test.each([
  ['text', '', ''],
  ['text', undefined, '5'],
  ['number', '', 5],
  ['number', 7615917337495251231n, '7615917337495251231'],
  ['text', new Date(0), '1970-01-01T00:00:00.000Z'],
])('a %s field with a default, given %o, is %j', async (type, a: any, value) => {
  expect((await run(echo({ type, default: '5' }), { inputs: { a } })).output).toEqual({ a: value });
});

test.each([NaN, Infinity, new Date('31.01.2027'), new Map([[1, 2]])])('the input %o fails with its path', async (b) => {
  const { error } = await run(echo({ type: 'object' }), { inputs: { a: { list: [b] } } as any });
  expect(error!.message).toContain('a.list[0]');
});

test('two Input nodes cannot share a field', () => {
  const second = { ...input({ name: 'text' }), id: 'second' };
  expect(problemsOf(flowOf([input({ name: 'text' }), second]))).toMatchObject([{ nodeId: 'second', warning: false }]);
});

test("an Output's text is one value among others, while an Answer's is the whole answer", async () => {
  const answerOf = async (...endings: object[]) => {
    const flow = flowOf(
      [input({ name: 'q' }), ...endings],
      endings.map(({ id }: any) => `in > ${id}`),
    );
    return (await run(flow, { message: 'Hi' })).conversation!.turns[0].answer;
  };
  expect(await answerOf(output({ text: 'hello', label: 'URGENT' }))).toBe('{"text":"hello","label":"URGENT"}');
  expect(await answerOf({ id: 'a', kind: 'answer', inputs: { text: 'hello' } }, output({ label: 'x' }))).toBe('hello');
});

test('runs that share a signal add one listener to it, and all stop', async () => {
  const stop = new AbortController();
  const waiting = flowOf([{ id: 'llm', kind: 'llm', inputs: { prompt: 'Go' } }]);
  const runs = Array.from({ length: 20 }, () =>
    run(waiting, { signal: stop.signal, model: () => new Promise(() => {}) }),
  );
  expect(getEventListeners(stop.signal, 'abort')).toHaveLength(1);
  stop.abort();
  expect(new Set((await Promise.all(runs)).map(({ status }) => status))).toEqual(new Set(['cancelled']));
});
