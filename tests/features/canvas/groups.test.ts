import 'fake-indexeddb/auto';
import { expect, test } from 'vitest';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import { addNode, connect, deleteNodes, dock, moveCards, tidy } from '../../../src/features/canvas/edits/actions.ts';
import { fragmentOf, insertFragment } from '../../../src/features/canvas/edits/fragment.ts';
import {
  dissolve,
  groupBody,
  groupSelection,
  moveToFrame,
  toggleFold,
} from '../../../src/features/canvas/edits/groups.ts';
import { toolChoices } from '../../../src/features/canvas/palette/choices.ts';
import { cardOf, currentScene } from '../../../src/features/canvas/scene.ts';
import { findProblems } from '../../../src/core/flow/problems/find.ts';
import { openNode, settledAnalysis } from '../../../src/workspace/analysis.ts';
import { currentFlow, openDocument, undo } from '../../../src/workspace/document.ts';
import { contains, overlaps } from '../../../src/workspace/layout/geometry.ts';
import { select } from '../../../src/workspace/view.ts';
import { agent, chainOf, code, flowOf, input, output, prompt, tool } from '../../support/flows.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const group = (id: string, uses: string[], more: object = {}) => ({ id, kind: 'group', uses, ...more });
const edges = () =>
  currentFlow()
    .edges.map(({ from, to, port }) => `${from}${port ? `:${port}` : ''} > ${to}`)
    .sort();
const problems = () => settledAnalysis(findProblems).problems.map(({ failure }) => failure.message);
const result = async (options = {}) =>
  (await run({ format: 'tabloom', version: 2, flows: [structuredClone(currentFlow())] }, options)).output;
const still = { x: 0, y: 0 };

function open(flow: object) {
  openDocument(restoreFlow(flow));
  select([]);
}

const line = chainOf([
  input(),
  prompt('a'),
  prompt('b', '{{a.text}}b'),
  prompt('c', '{{b.text}}c'),
  output({ is: '{{c.text}}' }),
]);

/** Each card lies in its frame, and covers none beside it. */
function expectNeat() {
  const cards = [...currentScene().cards.values()];
  for (const card of cards) {
    if (card.frame) expect(contains(card.frame, card), card.id).toBe(true);
    const covered = cards.filter((other) => other !== card && other.frame === card.frame && overlaps(other, card));
    expect(
      covered.map(({ id }) => id),
      card.id,
    ).toEqual([]);
    expect(card.y, card.id).toBe(card.top);
  }
}

test('a selection becomes a group in one undo step, and ungrouping gives the flow back', async () => {
  open(line);
  const before = currentFlow();
  groupSelection(['a', 'b']);
  expect(edges()).toEqual(['a > b', 'c > out', 'group > c', 'in > group']);
  expect(openNode('c').node.config.template).toBe('{{group.b.text}}c');
  expectNeat();
  undo();
  expect(currentFlow()).toBe(before);
  groupSelection(['a', 'b']);
  dissolve('group');
  expect([edges(), openNode('c').node.config.template]).toEqual([
    ['a > b', 'b > c', 'c > out', 'in > a'],
    '{{b.text}}c',
  ]);
});

test('readers follow inside expressions, and a group in a group is handed what it reads of its caller', async () => {
  const nodes = [
    group('g', ['a', 'b'], { inputs: { x: 'X' } }),
    prompt('a', '{{caller.x}}'),
    prompt('b', '{{[1].map(group => a?.text + group)[0]}}'),
    output({ is: '{{g.a.text + g.b.text}}' }),
  ];
  open({ ...flowOf(nodes, ['g > out', 'a > b']) });
  groupSelection(['a']);
  expect([problems(), await result()]).toEqual([[], { is: 'XX1' }]);
  dissolve('group');
  expect([openNode('a').node.config.template, await result()]).toEqual(['{{caller.x}}', { is: 'XX1' }]);
});

test("an agent's tool that is read later stays readable", async () => {
  open(chainOf([agent(['t']), prompt('t', 'T', { tool: tool('t') }), output({ is: '{{t.text}}' })]));
  groupSelection(['agent']);
  expect([problems(), await result({ model: scriptedModel([calls('t', {}), says('Done')]) })]).toEqual([
    [],
    { is: 'T' },
  ]);
});

test.each([
  ['runs between', line, () => groupSelection(['a', 'c'])],
  ['whole output', chainOf([group('g', ['a']), prompt('a'), output({ all: '{{g}}' })]), () => dissolve('g')],
  ['would be lost', chainOf([group('g', ['a'], { retry: { times: 1 } }), prompt('a')]), () => dissolve('g')],
  [
    'only the group "g" gives',
    chainOf([group('g', ['a'], { inputs: { x: 1 } }), prompt('a', '{{caller.x}}')]),
    () => dissolve('g'),
  ],
  [
    'cannot be in a group',
    chainOf([group('g', ['a']), prompt('a'), output({})]),
    () => moveToFrame(['out'], 'g', still),
  ],
  [
    'make a cycle',
    chainOf([group('g', ['a']), prompt('a'), prompt('b'), prompt('c')]),
    () => moveToFrame(['c'], 'g', still),
  ],
  [
    'leaves from a port',
    flowOf(
      [group('g', ['a']), prompt('a'), prompt('b', '', { onError: 'continueErrorOutput' }), prompt('c')],
      ['b:error > c'],
    ),
    () => moveToFrame(['b'], 'g', still),
  ],
])('an edit is refused: %s', (words, flow, edit) => {
  open(flow);
  const before = currentFlow();
  expect(edit).toThrow(words);
  expect(currentFlow()).toBe(before);
});

test('cards that are dragged in and out at either end keep their place in the order', async () => {
  open(line);
  groupSelection(['b']);
  for (const [id, frame, expected] of [
    ['c', 'group', ['a > group', 'b > c', 'group > out', 'in > a']],
    ['a', 'group', ['a > b', 'b > c', 'group > out', 'in > group']],
    ['a', undefined, ['a > group', 'b > c', 'group > out', 'in > a']],
    ['c', undefined, ['a > group', 'c > out', 'group > c', 'in > a']],
  ] as const) {
    moveToFrame([id], frame, still);
    expect([edges(), problems(), await result()]).toEqual([expected, [], { is: 'abc' }]);
  }
});

test('no edge can be drawn across a frame', () => {
  open(chainOf([group('g', ['a']), prompt('a'), prompt('b')]));
  connect('a', 'b');
  expect(edges()).toEqual(['g > b']);
});

const nested = flowOf(
  [
    input(),
    { id: 'each', kind: 'loop', uses: ['body'], inputs: { items: 2 } },
    group('body', ['a', 'inner']),
    prompt('a'),
    group('inner', ['b', 'c']),
    prompt('b'),
    prompt('c'),
    output({ is: '{{each.results}}' }),
  ],
  ['in > each > out', 'a > inner', 'b > c'],
);

test('a file without positions is laid out with each body under its caller, and so is a tidied one', () => {
  open(nested);
  expectNeat();
  expect(cardOf('body')).toMatchObject({ x: cardOf('each')?.x, open: true });
  moveCards(['c'], { x: -300, y: 0 });
  tidy();
  expectNeat();
});

test('a folded group hides its members, which still move with it', () => {
  open(nested);
  const { x, y } = cardOf('c')!;
  toggleFold('body');
  expect([[...currentScene().cards.keys()], cardOf('c')?.id]).toEqual([['in', 'each', 'body', 'out'], 'body']);
  moveCards(['body'], { x: 16, y: 320 });
  toggleFold('body');
  expect(cardOf('c')).toMatchObject({ x: x + 16, y: y + 320 });
});

test('a loop is copied and deleted with its body and all in it', () => {
  open(nested);
  insertFragment(fragmentOf(['each']));
  expect([openNode('inner2').node.uses, openNode('inner2').group?.node.id]).toEqual([['b2', 'c2'], 'body2']);
  expect(edges()).toContain('b2 > c2');
  deleteNodes(['each', 'b2']);
  expect(currentFlow().nodes.map(({ id }) => id)).toEqual(['in', 'out', 'each2', 'body2', 'a2', 'inner2', 'c2']);
});

test('a group is the first body on offer, and new steps go into it', async () => {
  open(
    chainOf([
      input(),
      { id: 'each', kind: 'loop', inputs: { items: ['x'] } },
      output({ is: '{{each.results[0].prompt2.text}}' }),
    ]),
  );
  expect(toolChoices('each').items[0]?.id).toBe('group');
  dock('each', 'group');
  addNode('prompt');
  addNode('prompt');
  expect([openNode('group').node.uses, problems(), await result()]).toEqual([['prompt', 'prompt2'], [], { is: 'x' }]);
  expectNeat();
});

test("a loop's body becomes the first member of the group that replaces it, and goes with that group", async () => {
  const each = { id: 'each', kind: 'loop', uses: ['a'], inputs: { items: ['x'], mark: '!' } };
  const body = prompt('a', '{{inputs.item}}{{inputs.n}}{{caller.mark}}', { inputs: { n: '{{inputs.index}}' } });
  open(chainOf([each, body, output({ is: '{{each.results[0]}}' })]));
  groupBody('each');
  expect([problems(), await result()]).toEqual([[], { is: { text: 'x0!' } }]);
  expectNeat();
  dock('each', 'prompt');
  expect(currentFlow().nodes.map(({ id }) => id)).toEqual(['each', 'out', 'prompt']);
});

test('a request that changes data does not come to run by being dragged out of a body', () => {
  const each = { id: 'each', kind: 'loop', uses: ['g'], inputs: { items: 0 } };
  const pay = { id: 'pay', kind: 'http', config: { url: 'https://shop.test/pay', method: 'POST' } };
  open(flowOf([each, group('g', ['a', 'pay']), prompt('a'), pay], ['a > pay']));
  moveToFrame(['pay'], undefined, still);
  expect([openNode('pay').group, openNode('pay').active]).toEqual([undefined, false]);
});

test.each([
  ['a setting', prompt('a', '{{inputs.previous.text ?? ""}}x')],
  ['an input', prompt('a', '{{inputs.last}}x', { inputs: { last: '{{inputs.previous?.text ?? ""}}' } })],
  ['code', code('a', 'return { text: (inputs.previous === null ? "" : inputs.previous.text) + "x" }')],
  [
    'code that fails once',
    code(
      'a',
      'if (!inputs.previous) throw 1; return { text: inputs.previous.error ? "x" : inputs.previous.text + "x" }',
      {
        onError: 'continueRegularOutput',
      },
    ),
  ],
])('a Repeat gives the same once its body is in a group, with the last result read in %s', async (_place, body) => {
  const repeat = { id: 'r', kind: 'repeat', uses: ['a'], config: { until: '{{(a.text ?? "").length === 3}}' } };
  const readers = output({
    last: '{{r.result.text}}',
    whole: "$('r').result",
    first: '{{r.results[0]}}',
    failed: '{{r.results[0].error.message ?? null}}',
    all: '{{r.results}}',
    texts: '{{r.results.map(each => each.text ?? "-").join()}}',
    count: '{{r.results.length + r.rounds}}',
  });
  open(flowOf([repeat, body, readers], ['r > out']));
  const { failed, ...before } = await result();
  expect(before.last).toBe('xxx');
  groupBody('r');
  expect(problems()).toEqual([]);
  // A failure's message now names the group too.
  const plain = (value: unknown) => JSON.stringify(value).replace(/"message":".*?"\}/g, '}');
  const { failed: failedAfter, ...after } = await result();
  expect([plain(after), typeof failedAfter]).toEqual([plain(before), typeof failed]);
});

test('a step that follows one above a wide group stays beside it', () => {
  const at = (x: number, y: number) => ({ position: { x, y } });
  const each = { id: 'each', kind: 'loop', inputs: { items: 2 }, uses: ['g'], ...at(288, 0) };
  const members = ['a', 'b', 'c'].map((id, index) => ({ ...prompt(id), ...at(320 + 288 * index, 256) }));
  const steps = [{ ...input(), ...at(0, 0) }, each, { ...prompt('last'), ...at(576, 0) }];
  const chain = chainOf(steps);
  open({ ...chain, nodes: [...chain.nodes, group('g', ['a', 'b', 'c'], at(288, 192)), ...members] });
  const { y } = cardOf(addNode('output', { after: { id: 'last' } }))!;
  expect(Math.abs(y)).toBeLessThanOrEqual(128);
  expectNeat();
});
