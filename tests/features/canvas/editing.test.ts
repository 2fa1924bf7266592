import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import {
  addNode,
  addTool,
  connect,
  deleteNodes,
  linkTool,
  removeUse,
  setBody,
} from '../../../src/features/canvas/edits/actions.ts';
import { addChatAgent } from '../../../src/features/canvas/edits/add-node.ts';
import { insertCard, reconnect } from '../../../src/features/canvas/edits/edges.ts';
import { fragmentOf, insertFragment } from '../../../src/features/canvas/edits/fragment.ts';
import { flowItems, nodeChoices, toolChoices } from '../../../src/features/canvas/palette/choices.ts';
import { currentScene, noteHeights } from '../../../src/features/canvas/scene.ts';
import { showNoticesWith } from '../../../src/workspace/notices.ts';
import { findProblems } from '../../../src/core/flow/problems/find.ts';
import { planNodeOf, settledAnalysis } from '../../../src/workspace/analysis.ts';
import { currentFlow, openDocument, undo } from '../../../src/workspace/document.ts';
import { overlaps } from '../../../src/workspace/layout/geometry.ts';
import { withPositions } from '../../../src/workspace/layout/layout.ts';
import { select } from '../../../src/workspace/view.ts';
import { agent, chainOf, codeTool, flowOf, input, output, prompt, tool } from '../../support/flows.ts';

const notice = vi.fn(() => () => {});
showNoticesWith(notice);

function open(flow: object = flowOf([])) {
  openDocument(restoreFlow(flow));
  select([]);
}

const node = (id: string) => planNodeOf(id)!.node;
const ids = () => currentFlow().nodes.map(({ id }) => id);
const edges = () => currentFlow().edges.map(({ from, to, port }) => `${from}${port ? `:${port}` : ''} > ${to}`);
const problems = () => settledAnalysis(findProblems).problems.map(({ failure }) => failure.message);

function expectNoOverlap() {
  const cards = [...currentScene().cards.values()];
  expect(cards.filter((card) => cards.some((other) => other !== card && overlaps(card, other)))).toEqual([]);
}

test('the starter is a working chat agent, and one undo step', () => {
  open();
  addChatAgent();
  expect(edges()).toEqual(['chat > agent', 'agent > answer']);
  expect([node('agent').inputs, node('answer').inputs]).toEqual([
    { prompt: '{{chat.message}}', files: '{{chat.files}}' },
    { text: '{{agent.response}}' },
  ]);
  expect(problems()).toEqual([]);
  undo();
  expect(ids()).toEqual([]);
});

test('steps after a condition take its open ports, read the value before it, and do not overlap', () => {
  open();
  addNode('input');
  const condition = addNode('condition');
  addNode('llm');
  select([condition]);
  addNode('llm');
  expect(edges()).toEqual(['input > condition', 'condition:yes > llm', 'condition:else > llm2']);
  expect(node('llm2')).toMatchObject({ name: 'LLM 2', inputs: { prompt: '{{input.text}}' } });
  expectNoOverlap();
});

test('a loop is wired to a list, and its new body to the item', () => {
  open(flowOf([input({ name: 'title', type: 'text' }, { name: 'rows', type: 'array' })]));
  setBody(addNode('loop'), { kind: 'llm' });
  expect([node('loop').inputs, node('llm').inputs]).toEqual([{ items: '{{in.rows}}' }, { prompt: '{{inputs.item}}' }]);
  setBody('loop', { kind: 'code' });
  expect(ids()).toEqual(['in', 'loop', 'code']);
  expect(problems()).toEqual([]);
});

test('a node inserted into an edge passes the value on, and makes room', () => {
  open(chainOf([input({ name: 'q', type: 'text' }), output({ a: '{{in.q}}', b: 'Asked: {{in.q}}' })]));
  addNode('llm', { into: { from: 'in', to: 'out' } });
  expect(edges().sort()).toEqual(['in > llm', 'llm > out']);
  expect(node('out').inputs).toEqual({ a: '{{llm.response}}', b: 'Asked: {{in.q}}' });
  expectNoOverlap();
});

test('a step added after the last one goes before the ending, which reads it', () => {
  open(chainOf([input({ name: 'q' }), output({})]));
  addNode('prompt');
  addNode('llm');
  expect(edges().sort()).toEqual(['in > prompt', 'llm > out', 'prompt > llm']);
  expect(node('out').inputs).toEqual({ result: '{{llm.response}}' });
  expectNoOverlap();
});

test('a card without edges goes into an edge, in one undo step', () => {
  open(flowOf([input({ name: 'q' }), prompt('p', '{{in.q}}'), { id: 'llm', kind: 'llm' }], ['in > p']));
  insertCard('llm', { from: 'in', to: 'p' });
  expect(edges().sort()).toEqual(['in > llm', 'llm > p']);
  expect([node('llm').inputs.prompt, node('p').config.template]).toEqual(['{{in.q}}', '{{llm.response}}']);
  expectNoOverlap();
  undo();
  expect(edges()).toEqual(['in > p']);
});

test('either end of an edge moves to another node, unless that closes a cycle', () => {
  open(flowOf([prompt('a'), prompt('b'), prompt('c', '{{b.text}}'), prompt('d')], ['a > b > c']));
  reconnect({ from: 'b', to: 'c' }, 'to', 'a');
  expect(edges()).toEqual(['a > b', 'b > c']);
  reconnect({ from: 'b', to: 'c' }, 'from', 'a');
  reconnect({ from: 'a', to: 'b' }, 'to', 'd');
  expect([edges(), node('c').config.template]).toEqual([['a > d', 'a > c'], '{{a.text}}']);
});

test('steps after a structured answer read its data, and one after rejoined branches their common value', () => {
  const outputSchema = { properties: { tags: { type: 'array' }, topic: { type: 'string' } } };
  open(
    flowOf(
      [
        { id: 'ask', kind: 'llm', config: { outputSchema } },
        prompt('a'),
        prompt('b'),
        { id: 'join', kind: 'aggregator' },
      ],
      ['ask > a > join', 'ask > b > join'],
    ),
  );
  const after = (id: string, kind: string) => node(addNode(kind, { after: { id } }));
  expect(after('ask', 'condition').config).toMatchObject({ branches: [{ rules: [{ left: '{{ask.data.topic}}' }] }] });
  expect(['loop', 'output', 'answer'].map((kind) => after('ask', kind).inputs)).toEqual([
    { items: '{{ask.data.tags}}' },
    { result: '{{ask.data}}' },
    { text: '{{ask.response}}' },
  ]);
  expect(after('join', 'answer').inputs).toEqual({ text: '{{join.result.text}}' });
});

test('connecting fills an empty input and leaves a written one', () => {
  open(flowOf([input({ name: 'q', type: 'text' }), { id: 'blank', kind: 'llm' }, agent([])]));
  connect('in', 'blank');
  connect('in', 'agent');
  expect([node('blank').inputs.prompt, node('agent').inputs.prompt]).toEqual(['{{in.q}}', 'Go']);
});

test('a connection that would close a cycle is refused with the reason', () => {
  open(chainOf([prompt('a'), prompt('b'), prompt('c')]));
  connect('c', 'a');
  expect(edges()).toEqual(['a > b', 'b > c']);
  expect(notice).toHaveBeenLastCalledWith(expect.stringContaining('"a" already leads to "c"'), expect.anything());
});

test('new tools start with their defaults and distinct names', () => {
  open(flowOf([agent([])]));
  const [first, second, sub, code] = ['subflow', 'subflow', 'agent', 'code'].map((kind) =>
    node(addTool('agent', kind)),
  );
  expect([first.tool!.name, second.tool!.name]).toEqual(['SUBFLOW_TOOL', 'SUBFLOW_TOOL_2']);
  expect(sub.config.maxIterations).toBe(3);
  expect(code.tool!.parameters).toMatchObject({ required: ['input'] });
});

test('a step added as a tool states its inputs as parameters, and stays when the use is removed', () => {
  open(chainOf([input(), { id: 'find', name: '手册', kind: 'knowledge', inputs: { query: 'leave' } }, agent([])]));
  linkTool('agent', 'find');
  expect(node('find')).toMatchObject({
    inputs: { query: 'leave' },
    tool: { name: 'knowledge', parameters: { required: ['query'] } },
  });
  removeUse('agent', 'find');
  expect([node('find').tool, node('agent').uses]).toEqual([undefined, []]);
});

const team = chainOf([
  agent(['sub', 'shared']),
  agent(['own'], {}, { id: 'sub', tool: tool('sub') }),
  codeTool('own', 'return 1'),
  codeTool('shared', 'return 2'),
  agent(['shared'], {}, { id: 'other', inputs: { prompt: "{{agent.response}} {{ $('own') ?? 0}}" } }),
]);

test('deleting an agent deletes the tools that no other agent uses', () => {
  open(team);
  deleteNodes(['agent']);
  expect([ids(), edges()]).toEqual([['shared', 'other'], []]);
});

test('a copy carries docked tools, and its references point to the copies', () => {
  open(team);
  insertFragment(fragmentOf(['agent', 'other']));
  expect([node('agent2').uses, node('sub2').uses, node('other2').uses]).toEqual([
    ['sub2', 'shared2'],
    ['own2'],
    ['shared2'],
  ]);
  expect(node('other2').inputs.prompt).toBe("{{agent2.response}} {{ $('own 2') ?? 0}}");
  expect(problems()).toEqual([]);
  expectNoOverlap();
});

test('a tool copied alone docks to the selected agent', () => {
  open(team);
  const fragment = fragmentOf(['own']);
  select(['other']);
  insertFragment(fragment);
  expect([node('other').uses, node('own2').tool!.name]).toEqual([['shared', 'own2'], 'own_2']);
});

test('a flow cannot grow past the size that can be opened again', () => {
  open(flowOf(Array.from({ length: 10_000 }, (_, index) => prompt(`n${index}`))));
  expect(() => addNode('note')).toThrow('at most 10000 nodes');
  expect(ids()).toHaveLength(10_000);
});

const many = Array.from({ length: 300 }, (_, index) => prompt(`n${index}`));

test.each([
  ['chain', chainOf(many)],
  [
    'fan',
    flowOf(
      many,
      many.slice(1).map(({ id }) => `n0 > ${id}`),
    ),
  ],
  [
    'flow with a wide note',
    flowOf(
      [{ id: 'note', kind: 'note', config: { width: 900 } }, ...many.slice(0, 9)],
      many.slice(1, 9).map(({ id }) => `n0 > ${id}`),
    ),
  ],
  ['cycle', flowOf(many.slice(0, 3), ['n0 > n1 > n2 > n0'])],
  ['half-placed flow', chainOf([prompt('placed', '', { position: { x: 0, y: 0 } }), ...many.slice(0, 5)])],
])('a %s is laid out without overlap', async (_name, flow) => {
  const laidOut = await withPositions(restoreFlow(flow));
  expect(laidOut.nodes.filter(({ position }) => !position)).toEqual([]);
  open(laidOut);
  expectNoOverlap();
});

test('a new aggregator joins every branch that leads nowhere yet', () => {
  open();
  addNode('input');
  const condition = addNode('condition');
  addNode('llm');
  addNode('prompt');
  select([condition]);
  addNode('code');
  addNode('aggregator');
  expect(edges().filter((edge) => edge.endsWith('aggregator'))).toEqual(['code > aggregator', 'prompt > aggregator']);
  expect(node('aggregator').position!.x).toBeGreaterThan(node('prompt').position!.x);
  expectNoOverlap();
});

test('a card that grows pushes those below it down until it shrinks, and the flow stays as it is', () => {
  const at = (x: number, y: number) => ({ position: { x, y } });
  const note = { id: 'note', kind: 'note', ...at(0, 40) };
  const nodes = [prompt('a', '', at(0, 0)), prompt('b', '', at(100, 96)), prompt('c', '', at(300, 192))];
  open({ ...flowOf([...nodes, prompt('beside', '', at(600, 96)), note]), id: 'growing' });
  const flow = currentFlow();
  const measure = (height: number) => {
    noteHeights(ids().map((id) => ({ id, dimensions: { height: id === 'a' ? height : 70 } })));
    return [...currentScene().cards.values()].map(({ y }) => y);
  };
  expect(measure(300)).toEqual([0, 320, 400, 96, 40]);
  expect(measure(70)).toEqual([0, 96, 192, 96, 40]);
  expect(currentFlow()).toBe(flow);
});

test('the pickers offer the published flows that can be called, by name', () => {
  const start = { id: 'start', kind: 'subflow-trigger' };
  const published = [
    restoreFlow({ ...flowOf([start]), id: 'check', name: 'Check order', description: 'Checks {{one}} order' }),
    restoreFlow({ ...flowOf([input()]), id: 'plain', name: 'Takes no calls' }),
  ];
  open();
  const tools = flowItems(toolChoices(addChatAgent()), published);
  expect(tools.map(({ label }) => label)).toEqual(['Check order']);
  tools[0].run();
  expect(node(node('agent').uses[0])).toMatchObject({
    config: { subflowId: 'check' },
    tool: { name: 'check_order', description: 'Checks {{ "{{" }}one}} order' },
  });
  flowItems(nodeChoices(), published)[0].run();
  expect(node('subflow2')).toMatchObject({ name: 'Check order 2', config: { subflowId: 'check' } });
  expect(edges()).toContain('agent > subflow2');
});
