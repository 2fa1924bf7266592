import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { readFlowFile } from '../src/adapters/flow-file/read.ts';
import { defineKind, withReferences } from '../src/core/engine/kind.ts';
import { loadFlow, runFlow } from '../src/index.ts';
import { chainOf, code, fileOf, flowOf, input, output, prompt, tool } from './support/flows.ts';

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

const connection = { baseURL: 'http://model.invalid/v1', apiKey: 'sk-0123456789' };

test.each<[any, string]>([
  [{ input: { n: 1 } }, 'no option input.'],
  [{ connection: { ...connection, apikey: 'sk-0123456789' } }, 'no option connection.apikey.'],
  [{ connections: { A: { apiKey: 'sk-0123456789' } } }, 'connections.A.baseURL'],
  [{ credentials: { shop: { value: undefined, origins: [] } } }, 'credentials.shop.value'],
  [{ credentials: { shop: 'sk-0123456789' } }, 'credentials.shop'],
  [{ demo: 'false' }, 'option demo'],
  [{ approve: 'refund' }, 'option approve'],
])('the options %j are refused by name, without their values', async (options, named) => {
  const message = await runFlow(loadFlow(fileOf(flowOf([prompt('p')]))), options).catch((error) => error.message);
  expect(message).toContain(named);
  expect(message).not.toContain('sk-0');
});

test.each<any>([{ approved: 'no' }, { approved: true, args: { n: 5 } }, 'yes', undefined])(
  'the approval %j runs nothing and fails the run',
  async (answer) => {
    const pay = code('pay', 'return 1', {
      tool: tool('pay', {}, { approval: true }),
      onError: 'continueRegularOutput',
    });
    const { error } = await runFlow(loadFlow(fileOf(flowOf([input(), pay], ['in > pay']))), { approve: () => answer });
    expect(error?.code).toBe('host.badApproval');
  },
);

test('one connection does not stand in for two named ones', async () => {
  const ask = (id: string) => ({ id, kind: 'llm', inputs: { prompt: 'Hi' }, config: { connection: id } });
  const flow = loadFlow(fileOf(flowOf([ask('A'), ask('B')])));
  const start = (options: object) => runFlow(flow, { connection, signal: AbortSignal.abort(), ...options });
  await expect(start({})).rejects.toThrow('served by one: A, B');
  for (const options of [{ connections: { A: connection } }, { demo: true }])
    expect((await start(options)).status).toBe('cancelled');
});

test('a result holds the warnings of the flow and of the run', async () => {
  const loop = { id: 'loop', kind: 'loop', uses: ['c'], inputs: { items: 2 } };
  const failing = code('c', 'throw new Error("No")', { onError: 'continueRegularOutput' });
  const flow = loadFlow(fileOf(chainOf([prompt('p', 'Hi', { inputs: { unused: 1 } }), loop, failing])));
  const { warnings } = await runFlow(flow);
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('unused'),
    expect.stringContaining('2 of 2'),
  ]);
});

const shout = defineKind({
  kind: 'shout',
  config: z.object({ text: withReferences(z._default(z.string(), '')) }),
  run: (context) => context.text(context.config.text).toUpperCase(),
});

test('a kind given to loadFlow runs in that flow, and no other flow knows it', async () => {
  const loop = { id: 'loop', kind: 'loop', uses: ['s'], inputs: { items: ['a', 'b'] } };
  const file = fileOf(flowOf([loop, { id: 's', kind: 'shout', config: { text: '{{inputs.item}}!' } }]));
  expect((await runFlow(loadFlow(file, { kinds: [shout] }))).nodes.loop.output).toMatchObject({
    results: ['A!', 'B!'],
  });
  expect(() => loadFlow(file)).toThrow('does not know the kind "shout"');
});

function runOwn(kind: object, node = {}) {
  const kinds = [{ kind: 'own', config: z.object({}), ...kind } as never];
  return runFlow(loadFlow(fileOf(flowOf([{ id: 'n', kind: 'own', ...node }])), { kinds }));
}

test.each([
  [undefined, 'The `run` of the kind "own" returned nothing'],
  [{ total: NaN }, 'output.total is NaN'],
  [Promise.resolve([new Map()]), 'output[0] is Map'],
])('a kind of your own fails when it returns what JSON cannot hold: %#', async (value, message) => {
  const { error } = await runOwn({ run: () => value });
  expect(error).toMatchObject({ nodeId: 'n', message: expect.stringContaining(message) });
});

test.each([
  [({ span }) => span.perform('fetch', {}), '"fetch", which does not exist. The effects are: model, http'],
  [({ span }) => span.perform('http', { url: 'a.json' }), 'the wrong type: timeoutMs, method, headers.'],
  [({ span }) => span.perform('code'), 'the wrong type: code, inputs, timeoutMs.'],
  [(context) => context.text('plain'), 'Wrap the setting in `withReferences`'],
])('a kind of your own is told of a wrong call: %#', async (run, message) => {
  expect((await runOwn({ run })).error).toMatchObject({ nodeId: 'n', message: expect.stringContaining(message) });
});

test('what a kind of your own returns is awaited and becomes JSON', async () => {
  // oxlint-disable-next-line unicorn/no-thenable -- as a database client's query is
  const query = { then: (resolve) => resolve({ at: new Date(0), id: 7n }) };
  expect((await runOwn({ run: () => query })).nodes.n.output).toEqual({ at: '1970-01-01T00:00:00.000Z', id: 7 });
});

test('a kind of your own gets its inputs in the types that it declares', async () => {
  const slots = [
    { name: 'n', type: 'number' },
    { name: 'unit', type: 'text', default: 'kg' },
    { name: 'note', type: 'text' },
  ];
  const kind = { inputs: () => slots, run: ({ inputs }) => inputs };
  expect((await runOwn(kind, { inputs: { n: '5' } })).nodes.n.output).toEqual({ n: 5, unit: 'kg' });
  expect((await runOwn(kind, { inputs: { n: 'many' } })).error?.message).toContain('needs n as a number');
});

test('a check across the settings of your own kind is a problem, in its own words', () => {
  const bound = z._default(z.number(), 0);
  const config = z.object({ min: bound, max: bound }).check(z.refine(({ min, max }) => min <= max, 'min is over max'));
  expect(() => runOwn({ config, run: () => null }, { config: { min: 3 } })).toThrow('n: config: min is over max');
});

test('a file that was not loaded is refused with what to do', async () => {
  await expect(runFlow(fileOf(flowOf([])) as never)).rejects.toThrow('Pass the parsed file to loadFlow first');
});

test.each([
  [{ kind: 'prompt' }, 'already a kind named "prompt"'],
  [{ config: z.object({ text: z.string() }) }, 'must accept an empty object'],
  [{ config: {} }, 'kinds[0].config of loadFlow'],
  [{ run: undefined }, 'kinds[0].run of loadFlow'],
  [{ inputs: [] }, 'kinds[0].inputs of loadFlow'],
])('loadFlow refuses a kind that cannot work: %#', (change, message) => {
  expect(() => loadFlow(fileOf(flowOf([])), { kinds: [{ ...shout, ...change } as never] })).toThrow(message);
});
