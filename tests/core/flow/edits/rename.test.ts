import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renameNode, renamePart } from '../../../../src/core/flow/edits/rename-parts.ts';
import { repointReferences, rewriteReferences } from '../../../../src/core/flow/edits/rename.ts';
import { Program } from '../../../../src/core/flow/program.ts';
import { restoreFile } from '../../../../src/core/flow/restore.ts';
import { withValueAt } from '../../../../src/core/json-path.ts';
import { kinds } from '../../../../src/nodes/kinds.ts';
import { agent, chainOf, code, codeTool, fileOf, flowOf, input, output, prompt } from '../../../support/flows.ts';

const programOf = (flow: object) => new Program(restoreFile({ ...fileOf(flow), version: 2 }), kinds);
const nodeOf = (program: Program, id: string) => program.main.byId.get(id)!.node;

test('renaming a node rewrites its references and nothing that merely looks like one', () => {
  const template = String.raw`{{ $("Old")?.a.trim() + "$('Old')" }} $('Old').a {{ "{{" }}$('Old').a}} {{$('Older').text}}`;
  const program = programOf(
    chainOf([
      { ...input({ name: 'a' }), name: 'Old' },
      prompt('older', 'x', { name: 'Older' }),
      prompt('p', template),
      code('c', "return `{{$('Old').a}}`", { inputs: { deep: [{ a: "$('Old').a" }] } }),
    ]),
  );
  const { nodes } = renameNode(program, kinds, 'in', "Bob's 输入");

  expect(nodes[2].config.template).toBe(template.replace('$("Old")', () => String.raw`$('Bob\'s 输入')`));
  expect(nodes[3].inputs).toEqual({ deep: [{ a: String.raw`$('Bob\'s 输入').a` }] });
  expect(nodes[3].config.code).toBe("return `{{$('Old').a}}`");
  expect(nodes[1]).toBe(nodeOf(program, 'older'));
});

test('whatever a node or a field is renamed to, its references still reach it', () => {
  const program = programOf(
    chainOf([input({ name: 'a' }), prompt('p', "{{$('in').a}} {{in.a ?? 0}}"), output({ a: "$('in').a" })]),
  );
  const names = fc
    .string({ unit: fc.constantFrom(...`ab'"\\{}|.[]$() 名`.split('')), minLength: 2 })
    .filter((name) => name.trim() !== '');
  fc.assert(
    fc.property(names, (name) => {
      const edited = withValueAt(nodeOf(program, 'in'), ['config', 'fields', 0, 'name'], name);
      for (const flow of [renameNode(program, kinds, 'in', name), renamePart(program, kinds, edited, 'a', name).flow]) {
        const renamed = programOf(flow);
        expect(renamed.describeProblems()).toEqual([]);
        expect(renamed.main.nodes.flatMap(({ references }) => references)).toHaveLength(3);
      }
    }),
    { seed: 1 },
  );
});

test("a Chat trigger's field is followed in its body too, and not in another node's field of that name", () => {
  const program = programOf(
    chainOf([
      { id: 'chat', kind: 'chat-trigger', config: { fields: [{ name: 'id' }, { name: 'ids' }] } },
      code('c', 'return {}'),
      prompt('p', '{{chat.id}} {{chat.body.id.length}} {{chat.ids}} {{c.id}}'),
    ]),
  );
  const edited = withValueAt(nodeOf(program, 'chat'), ['config', 'fields', 0, 'name'], 'customer id');
  expect(renamePart(program, kinds, edited, 'id', 'customer id').flow.nodes[2].config.template).toBe(
    '{{chat["customer id"]}} {{chat.body["customer id"].length}} {{chat.ids}} {{c.id}}',
  );
});

test('a field of structured output is followed only at its own depth', () => {
  const schema = (inner: string) => ({ properties: { response: {}, order: { properties: { [inner]: {} } } } });
  const template = '{{agent.response}} {{agent.data.response}} {{agent.data.order.response}}';
  const program = programOf(chainOf([agent([], { outputSchema: schema('response') }), prompt('p', template)]));
  const edited = withValueAt(nodeOf(program, 'agent'), ['config', 'outputSchema'], schema('reply'));
  expect(renamePart(program, kinds, edited, 'response', 'reply').flow.nodes[1].config.template).toBe(
    '{{agent.response}} {{agent.data.response}} {{agent.data.order.reply}}',
  );
});

test("an input is followed in the node's settings and in its tools, but not in what its own caller passed", () => {
  const program = programOf(
    flowOf([
      agent(['t'], { systemPrompt: '{{inputs.a}}' }, { inputs: { prompt: '{{inputs.a}}', a: 1 } }),
      codeTool('t', 'return inputs.a', {}, { inputs: { a: '{{caller.a}}', b: '{{inputs.a}}' } }),
    ]),
  );
  const edited = { ...nodeOf(program, 'agent'), inputs: { prompt: '{{inputs.a}}', z: 1 } };
  const [renamed, tool] = renamePart(program, kinds, edited, 'a', 'z').flow.nodes;
  expect([renamed.config.systemPrompt, renamed.inputs.prompt]).toEqual(['{{inputs.z}}', '{{inputs.a}}']);
  expect(tool.inputs).toEqual({ a: '{{caller.z}}', b: '{{inputs.a}}' });
});

test("a renamed port takes its edges along, and not another node's", () => {
  const condition = (id: string) => ({
    id,
    kind: 'condition',
    config: { branches: [{ port: 'yes', code: 'return 1' }] },
  });
  const program = programOf(flowOf([condition('a'), condition('b'), prompt('p')], ['a:yes > b:yes > p', 'a:else > p']));
  const edited = withValueAt(nodeOf(program, 'a'), ['config', 'branches', 0, 'port'], 'big');
  expect(renamePart(program, kinds, edited, 'yes', 'big').flow.edges.map(({ port }) => port)).toEqual([
    'big',
    'yes',
    'else',
  ]);
});

test('copies point at each other, and a bare reference gets braces when it goes by id', () => {
  const node = nodeOf(programOf(flowOf([output({ a: "{{x.a}} {{y.a}} {{$('x')}}", b: "$('X').a" })])), 'out');
  expect(repointReferences(node, kinds, new Map([['x', 'x2']]), new Map([['X', 'X 2']])).inputs).toEqual({
    a: "{{x2.a}} {{y.a}} {{$('x')}}",
    b: "$('X 2').a",
  });
  expect(rewriteReferences(node, kinds, ({ path }) => ({ root: 'z', byName: false, path })).inputs.b).toBe('{{z.a}}');
});
