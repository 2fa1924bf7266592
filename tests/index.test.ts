import { expect, test } from 'vitest';
import { readFlowFile } from '../src/adapters/flow-file/read.ts';
import { loadFlow, runFlow } from '../src/index.ts';
import { chainOf, code, fileOf, flowOf, input, output, prompt } from './support/flows.ts';

test('runs of one loaded flow share nothing, even when their results are changed', async () => {
  const fields = [
    { name: 'n', type: 'number' },
    { name: 'list', type: 'array', default: [] },
  ];
  const values = { n: '{{c}}', preset: '{{in.list}}', fallback: '{{in.gone | []}}', literal: [] };
  const echo = code('c', 'return inputs.n', { inputs: { n: '{{in.n}}' } });
  const flow = loadFlow(fileOf(chainOf([input(...fields), echo, output(values)])));
  for (const round of [0, 10]) {
    const results = await Promise.all([1, 2, 3].map((n) => runFlow(flow, { inputs: { n: round + n } })));
    for (const [index, result] of results.entries()) {
      expect(result.output).toEqual({ n: round + index + 1, preset: [], fallback: [], literal: [] });
      for (const value of Object.values(result.output)) if (Array.isArray(value)) value.push('changed');
    }
  }
});

test('names that every object inherits work as ids, fields and inputs', async () => {
  const nodes = [
    { ...input({ name: '__proto__', type: 'object' }, { name: 'constructor' }), id: '__proto__' },
    code('constructor', 'return inputs', { inputs: { ['__proto__']: '{{__proto__}}' } }),
    output({ ['__proto__']: '{{constructor.__proto__}}', toString: '{{constructor.toString | none}}' }),
  ];
  const result = await runFlow(loadFlow(fileOf(chainOf(nodes))), { inputs: { ['__proto__']: { a: 1 } } });
  expect(JSON.stringify(result.output)).toBe(
    '{"__proto__":{"__proto__":{"a":1},"constructor":null},"toString":"none"}',
  );
  expect(Object.keys(result.nodes)).toEqual(['__proto__', 'constructor', 'out']);
});

test('a loop takes exactly 100,000 items', async () => {
  const loop = { id: 'loop', kind: 'loop', uses: ['p'], inputs: { items: '{{in.n}}' } };
  const last = output({ last: '{{loop.results[99999].text}}' });
  const flow = loadFlow(
    fileOf(chainOf([input({ name: 'n', type: 'number' }), loop, prompt('p', '{{inputs.item}}'), last])),
  );
  expect((await runFlow(flow, { inputs: { n: 100_000 } })).output).toEqual({ last: '99999' });
  expect((await runFlow(flow, { inputs: { n: 100_001 } })).error!.message).toContain('the limit is 100000');
});

test('data nested too deeply to be written out is refused by its limit', async () => {
  const nest = code('c', 'let list = []; for (let i = 0; i < 1000; i++) list = [list]; return list');
  expect((await runFlow(loadFlow(fileOf(flowOf([nest]))))).error!.message).toContain('limit of 1000 levels');
  const file = new Blob([`{"format":"tabloom","version":1,"flows":${'['.repeat(50_000)}${']'.repeat(50_000)}}`]);
  await expect(readFlowFile(file)).rejects.toThrow('limit of 200 levels');
});

test('an Input field named conversationHistory gets the earlier turns, unless it is given', async () => {
  const start = input({ name: 'question' }, { name: 'conversationHistory', type: 'array' });
  const flow = loadFlow(fileOf(chainOf([start, output({ text: '{{in.conversationHistory.length | none}}' })])));
  const { conversation } = await runFlow(flow, { message: 'One' });
  const outputs = await Promise.all([
    runFlow(flow),
    runFlow(flow, { message: 'Two', conversation }),
    runFlow(flow, { message: 'Two', conversation, inputs: { conversationHistory: [] } }),
  ]);
  expect(outputs.map((result) => result.output.text)).toEqual(['none', 2, 0]);
});
