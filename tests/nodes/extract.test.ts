import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FlowError } from '../../src/core/failure.ts';
import { extractSubflow } from '../../src/nodes/subflow/extract.ts';
import { groupNodes, ungroup } from '../../src/core/flow/edits/regroup.ts';
import { Plan } from '../../src/core/flow/plan.ts';
import { Program } from '../../src/core/flow/program.ts';
import { restoreFile } from '../../src/core/flow/restore.ts';
import { kinds } from '../../src/nodes/kinds.ts';
import { agent, chainOf, code, codeTool, fileOf, flowOf, input, output, prompt } from '../support/flows.ts';
import { tries } from '../support/release.ts';
import { problemsOf, run } from '../support/run.ts';

const naming = {
  id: 'part',
  name: 'Part',
  caller: { id: 'call', name: 'Part' },
  triggerName: 'Start',
  outputName: 'End',
};

function extract(main: object, ...ids: string[]) {
  const { flow, subflow } = extractSubflow(new Program(restoreFile(fileOf(main)), kinds), kinds, ids, naming);
  // Through JSON, as a saved flow goes.
  return JSON.parse(JSON.stringify(fileOf(flow, { ...subflow, published: true })));
}

async function expectSameRun(main: object, file: object, inputs = {}) {
  const [before, after] = [await run(main, { inputs }), await run(file, { inputs })];
  expect([after.status, after.output]).toEqual([before.status, before.output]);
  return after;
}

const above = (id: string, left: string, right: number) => ({
  id,
  kind: 'condition',
  config: { branches: [{ port: 'yes', rules: [{ left, op: 'greaterThan', right }] }] },
});
const total = { name: 'total', type: 'number' };

test('fields and outputs come from the references that cross the selection', async () => {
  const main = chainOf([
    input(total, { name: 'unused', type: 'text' }),
    code('tax', 'return { due: inputs.total * 2 }', { name: 'Tax', inputs: { total: '{{in.total}}' } }),
    prompt('note', 'Pay {{tax.due}} for {{in.total}}'),
    output({ due: "$('Tax').due", note: '{{note.text}}' }),
  ]);
  const file = extract(main, 'tax', 'note');

  expect(file.flows[0].nodes.map(({ id }: any) => id)).toEqual(['in', 'out', 'call']);
  expect(file.flows[1].nodes[0].config.fields).toEqual([total]);
  expect(Object.keys(file.flows[1].nodes.at(-1).inputs)).toEqual(['tax', 'text']);
  expect(problemsOf(...file.flows)).toEqual([]);
  expect((await expectSameRun(main, file, { total: 21 })).output).toEqual({ due: 42, note: 'Pay 42 for 21' });
});

test.each([['007'], [7], [[1]], [null], ['{"a":1}']])(
  'the value %j of unknown type crosses unchanged',
  async (value) => {
    const main = chainOf([
      code('give', `return ${JSON.stringify(value)}`),
      code('echo', 'return inputs.value', { inputs: { value: '{{give}}' } }),
      output({ value: '{{echo}}' }),
    ]);
    expect((await expectSameRun(main, extract(main, 'echo'))).output).toEqual({ value });
  },
);

test('an agent takes its docked tools along', () => {
  const file = extract(
    chainOf([input(), agent(['add']), codeTool('add', 'return 1'), output({ a: '{{agent.response}}' })]),
    'agent',
  );
  expect(file.flows[1].nodes.map(({ id }: any) => id)).toEqual(['start', 'agent', 'add', 'end']);
  expect(problemsOf(...file.flows)).toEqual([]);
});

const branching = flowOf(
  [
    input(total),
    above('if', '{{in.total}}', 10),
    prompt('big'),
    prompt('small'),
    { id: 'merge', kind: 'aggregator' },
    output({ size: '{{merge.result.text}}', big: '{{big.text | no}}' }),
  ],
  ['in > if', 'if:yes > big > merge > out', 'if:else > small > merge'],
);

test('a whole branching moves, and a skipped node still falls back', async () => {
  const file = extract(branching, 'if', 'big', 'small', 'merge');
  expect((await expectSameRun(branching, file, { total: 5 })).output).toEqual({ size: 'small', big: 'no' });
  expect((await expectSameRun(branching, file, { total: 50 })).output).toEqual({ size: 'big', big: 'big' });
});

test.each([
  [['in', 'out'], 'Select at least one step'],
  [['if', 'merge'], '"big" runs between'],
  [['if'], 'Whether "big" runs'],
  [['big'], '"merge" reads its incoming edges'],
])('extracting %j is refused with the reason', (ids, reason) => {
  expect(() => extract(branching, ...ids)).toThrow(reason);
});

test('whatever is extracted from a random graph, or grouped and ungrouped there, the same steps run and give the same output', async () => {
  const step = fc.record({
    branches: fc.boolean(),
    all: fc.boolean(),
    sources: fc.array(fc.tuple(fc.nat(), fc.boolean()), { minLength: 1, maxLength: 2 }),
    chosen: fc.boolean(),
  });
  const done = { extract: 0, group: 0, ungroup: 0 };
  const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 6 }), async (steps) => {
    const nodes: any[] = [input(total)];
    const edges: string[] = [];
    for (const [index, { branches, all, sources }] of steps.entries()) {
      const from = sources.map(([pick, yes]) => ({ node: nodes[pick % nodes.length], yes }));
      edges.push(
        ...from.map(
          ({ node, yes }) => `${node.id}${node.kind === 'condition' ? (yes ? ':yes' : ':else') : ''} > n${index}`,
        ),
      );
      const text = from.map(({ node }) => `({{${node.id}.${node.kind === 'prompt' ? 'text' : 'port'} | -}})`).join('');
      nodes.push({
        ...(branches ? above(`n${index}`, '{{in.total}}', index) : prompt(`n${index}`, index + text)),
        join: all ? 'all' : 'any',
      });
    }
    const prompts = nodes.filter(({ kind }) => kind === 'prompt').map(({ id }) => id);
    const main = flowOf(
      [...nodes, output(Object.fromEntries(prompts.map((id) => [id, `{{${id}.text | skipped}}`])))],
      [...edges, 'in > out', ...prompts.map((id) => `${id} > out`)],
    );
    const ids = steps.flatMap(({ chosen }, index) => (chosen ? `n${index}` : []));
    const frame = { id: 'g', kind: 'group', name: 'g', inputs: {}, config: {}, uses: [] };
    const grouped = () => groupNodes(new Plan(restoreFile(fileOf(main)).flows[0], kinds), kinds, ids, frame);
    const edits = {
      extract: () => extract(main, ...ids),
      group: () => ({ ...fileOf(grouped()), version: 2 }),
      ungroup: () => ({ ...fileOf(ungroup(new Plan(grouped(), kinds), kinds, 'g')), version: 2 }),
    };
    for (const name of ['extract', 'group', 'ungroup'] as const) {
      let file;
      try {
        file = JSON.parse(JSON.stringify(edits[name]()));
      } catch (error) {
        expect(error).toBeInstanceOf(FlowError);
        continue;
      }
      done[name]++;
      for (const value of [0, 2, 9]) await expectSameRun(main, file, { total: value });
    }
  });
  await fc.assert(property, { seed: 1, numRuns: tries(400) });
  for (const count of Object.values(done)) expect(count).toBeGreaterThan(tries(100));
});
