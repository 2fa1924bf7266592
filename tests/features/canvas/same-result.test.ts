import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { renameNode, type Renamed } from '../../../src/core/flow/edits/rename-parts.ts';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import { valueAt, withKeyRenamed, withValueAt } from '../../../src/core/json-path.ts';
import { canonical } from '../../../src/core/json.ts';
import { addNode, connect } from '../../../src/features/canvas/edits/actions.ts';
import { copy, paste } from '../../../src/features/canvas/edits/clipboard.ts';
import { extractSelection } from '../../../src/features/canvas/edits/extract.ts';
import { dissolve, groupSelection, toggleFold } from '../../../src/features/canvas/edits/groups.ts';
import { toolChoices } from '../../../src/features/canvas/palette/choices.ts';
import { renameWithCode } from '../../../src/features/inspector/rename-part.ts';
import { renameProperty } from '../../../src/features/inspector/schema-fields.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { subflowsOf } from '../../../src/nodes/resources.ts';
import { listPublished } from '../../../src/storage/versions.ts';
import { askText } from '../../../src/ui/overlays/prompts.tsx';
import { findProblems } from '../../../src/core/flow/problems/find.ts';
import { currentProgram, openNode, settledAnalysis } from '../../../src/workspace/analysis.ts';
import { bundleFlow } from '../../../src/workspace/bundle.ts';
import { commitFlow } from '../../../src/workspace/commit.ts';
import { currentFlow, documentStore, openDocument, redo, undo } from '../../../src/workspace/document.ts';
import { changeRecord } from '../../../src/workspace/library/records.ts';
import { addVersion } from '../../../src/workspace/library/versions.ts';
import { pinsStore } from '../../../src/workspace/runs/pins.ts';
import { select } from '../../../src/workspace/view.ts';
import { agent, chainOf, code, codeTool, flowOf, input, output, prompt } from '../../support/flows.ts';
import { randomFlow, shout, type Pick } from '../../support/random-flow.ts';
import { run } from '../../support/run.ts';
import { says, scriptedModel } from '../../support/scripted-model.ts';

vi.mock('../../../src/ui/overlays/prompts.tsx', () => ({ askText: vi.fn(async () => 'Part') }));

let clipboard = '';
vi.stubGlobal('navigator', {
  language: 'en',
  clipboard: { writeText: async (text: string) => void (clipboard = text), readText: async () => clipboard },
});

async function cut(...ids: string[]) {
  select(ids);
  await copy(true);
}

/** The editor loads the subflows that an edit brings in a moment later. */
async function subflowsLoaded() {
  const isLoaded = () => subflowsOf(currentFlow()).every(({ id }) => currentProgram().findPlan(id));
  while (!isLoaded()) await new Promise((resolve) => setImmediate(resolve));
}

/** The names that the test gives, each with the one that it replaced. */
class Names {
  private readonly first = new Map<string, string>();

  after(old: string, pick: Pick): string {
    const number = 770_000 + this.first.size;
    const name = [`x${number}`, `${number}`, `名 ${number}.'s`][pick(3)];
    this.first.set(name, this.first.get(old) ?? old);
    return name;
  }

  /** A value as it would be without the renames, with the keys of any JSON text in it sorted. */
  undo(value: unknown): string {
    const text = JSON.stringify(value).replace(/(?:x|名 )?77\d{4}(?:\.'s)?/g, (name) => this.first.get(name) ?? name);
    const parsed = JSON.parse(text, (key, part) => {
      if (key === 'required') return part.toSorted();
      return typeof part === 'string' ? part.replace(/^\{.*\}$/m, (json) => this.undo(JSON.parse(json))) : part;
    });
    return canonical(parsed);
  }
}

/** What the open flow gives and sends, on both sides of its conditions. */
async function behaviour(names: Names) {
  const file = JSON.parse(JSON.stringify(await bundleFlow(currentFlow())));
  const [topic, size] = currentProgram().main.fields.map(({ name }) => name);
  const sample = (schema: any, seed: string): any => {
    if (schema.items) return [0, 1].map((index) => sample(schema.items, seed + index));
    if (!schema.properties) return seed;
    const parts = Object.entries(schema.properties);
    return Object.fromEntries(parts.map(([key, part]) => [key, sample(part, seed + names.undo(key).slice(1, -1))]));
  };
  const results = [];
  for (const amount of [1, 9]) {
    const model = scriptedModel(({ messages, tools, outputSchema }: any) => {
      const seed = `(${messages.map(({ content }: any) => content).join().length})`;
      if (outputSchema) return says(JSON.stringify(sample(outputSchema, seed)));
      if (messages.length > 1) return says(`Done ${seed}`);
      const calls = tools.map(({ name, parameters }: any) => ({ id: name, name, arguments: sample(parameters, seed) }));
      return { calls };
    });
    const sent: unknown[] = [];
    const http: any = async (request: unknown) => (sent.push(request), { status: 201, headers: {}, body: 'ok' });
    const { status, output, error } = await run(file, { inputs: { [topic]: 'tea', [size]: amount }, model, http });
    const requests = [...model.requests, ...sent].map((request) => names.undo(request)).sort();
    results.push({ status, error, output: JSON.parse(names.undo(output ?? null)), requests });
  }
  return results;
}

/** Every field, input, parameter and port that the inspector lets one rename, with how its control does that. */
function renamableParts(): { old: string; renamed: (name: string) => any }[] {
  return currentProgram().main.nodes.flatMap(({ node, kind, config }: any) => {
    const declared = kind.inputs?.({ node, config, findPlan: currentProgram().findPlan }) ?? [];
    const inList = (list: string, key: string) =>
      (node.config[list] ?? []).map((item: any, index: number) => ({
        old: item[key],
        renamed: (name: string) => withValueAt(node, ['config', list, index, key], name),
      }));
    const inSchema = (at: string[]): any[] => {
      const schema: any = valueAt(node, at);
      if (schema?.items) return inSchema([...at, 'items']);
      return Object.keys(schema?.properties ?? {}).flatMap((old) => [
        { old, renamed: (name: string) => withValueAt(node, at, renameProperty(schema, old, name)) },
        ...inSchema([...at, 'properties', old]),
      ]);
    };
    const inputs = Object.keys(node.inputs)
      .filter((old) => !declared.some(({ name }: any) => name === old))
      .slice(0, 2)
      .map((old) => ({
        old,
        renamed: (name: string) => ({ ...node, inputs: withKeyRenamed(node.inputs, old, name) }),
      }));
    const schemas = [...inSchema(['config', 'outputSchema']), ...inSchema(['tool', 'parameters'])];
    return [...inList('fields', 'name'), ...inList('branches', 'port'), ...schemas, ...inputs];
  });
}

function someIds(pick: Pick): string[] {
  const { nodes } = currentFlow();
  const start = pick(nodes.length);
  return [...nodes.slice(start, start + 1 + pick(5)), ...(pick(3) ? [] : [nodes[pick(nodes.length)]])].map(
    ({ id }) => id,
  );
}

/** An edit may refuse with a reason, and then changes nothing. */
function mayRefuse(edit: () => void): void {
  const flow = currentFlow();
  try {
    edit();
  } catch (error: any) {
    expect(error.failure?.code ?? error).toMatch(/^edit\./);
    expect(currentFlow()).toBe(flow);
  }
}

function withSomeGroup(pick: Pick, edit: (id: string) => void): void {
  const groups = currentFlow().nodes.filter(({ kind }) => kind === 'group');
  if (groups.length > 0) mayRefuse(() => edit(groups[pick(groups.length)].id));
}

const edits: Record<string, (pick: Pick, names: Names) => unknown> = {
  undo,
  redo,
  group: (pick) => mayRefuse(() => groupSelection(someIds(pick))),
  ungroup: (pick) => withSomeGroup(pick, dissolve),
  fold: (pick) => withSomeGroup(pick, toggleFold),
  async cutAndPaste(pick) {
    await cut(...new Set(someIds(pick)));
    await paste();
  },
  renameNode(pick, names) {
    const { id, name } = currentFlow().nodes[pick(currentFlow().nodes.length)];
    commitFlow(renameNode(currentProgram(), kinds, id, names.after(name, pick)), name);
  },
  renamePart(pick, names) {
    const parts = renamableParts();
    const { old, renamed } = parts[pick(parts.length)];
    const name = names.after(old, pick);
    const outcome = renameWithCode(currentProgram(), renamed(name), old, name);
    if (typeof outcome === 'string') throw new Error(outcome);
    if (outcome.affected.length === 0) return commitFlow(outcome.flow, name);
    // The page warns of these. Only an extraction makes a random flow pass a whole value on.
    expect(subflowsOf(currentFlow()).filter(({ id }) => id !== 'shout')).not.toEqual([]);
  },
  extract: (pick) =>
    extractSelection(someIds(pick)).catch((error) => expect(error.failure?.code ?? error).toMatch(/^edit\./)),
};

test('cut and paste, rename, extract, group, ungroup, undo and redo leave the result and the requests as they were', async () => {
  await addVersion(restoreFlow(shout));
  const done = new Map<string, number>();
  const halfway = new WeakSet<object>();
  const property = fc.asyncProperty(fc.gen(), async (gen) => {
    const pick: Pick = (count) => gen(() => fc.noBias(fc.nat(9999))) % count;
    openDocument(restoreFlow(randomFlow(pick)));
    await subflowsLoaded();
    const names = new Names();
    const before = await behaviour(names);
    expect(before.map(({ error, status }) => error?.message ?? status)).toEqual(['succeeded', 'succeeded']);
    const made: string[] = [];
    for (let count = 0; count < 13; count++) {
      const choices = [...Object.keys(edits), 'renamePart', 'renamePart', 'extract', 'group', 'group', 'undo'];
      const name = choices[pick(choices.length)];
      const flow = currentFlow();
      // A cut and its paste are two steps, and between them the flow lacks the nodes.
      const steps = name === 'undo' || name === 'redo';
      await edits[name](pick, names);
      if (steps && halfway.has(currentFlow())) await edits[name](pick, names);
      if (name === 'cutAndPaste') halfway.add(documentStore.getState().past.at(-1)!);
      if (currentFlow() === flow) continue;
      await subflowsLoaded();
      made.push(name);
      done.set(name, (done.get(name) ?? 0) + 1);
      expect(await behaviour(names), made.join(', ')).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
  for (const name of Object.keys(edits)) expect(done.get(name), name).toBeGreaterThan(0);
});

const line = chainOf([input({ name: 'q' }), prompt('p', '{{in.q}}'), output({ a: '{{p.text}}' })]);
const edges = () => currentFlow().edges.map(({ from, to }) => `${from} > ${to}`);

test('a node that was cut goes back between its neighbours, whatever was added elsewhere', async () => {
  openDocument(restoreFlow(line));
  await cut('p');
  addNode('note');
  await paste({ x: 7, y: 9 });
  expect([edges(), openNode('p').node.position]).toEqual([['in > p', 'p > out'], { x: 7, y: 9 }]);
  await paste();
  expect([edges(), openNode('p2').node.name]).toEqual([['in > p', 'p > out'], 'p 2']);
});

test('a node that was cut follows a node that was renamed meanwhile', async () => {
  openDocument(restoreFlow(chainOf([input({ name: 'q' }), prompt('p', "{{$('in').q}}")])));
  await cut('p');
  commitFlow(renameNode(currentProgram(), kinds, 'in', 'Start'), 'name');
  await paste();
  expect(openNode('p').node.config.template).toBe("{{$('Start').q}}");
});

test('once its neighbours are joined otherwise, it comes back without edges but with its id', async () => {
  openDocument(restoreFlow(line));
  await cut('p');
  connect('in', 'out');
  pinsStore.setState(new Map([['p', { text: 'pinned' }]]), true);
  await paste();
  expect([edges(), currentFlow().nodes.at(-1)?.id]).toEqual([['in > out'], 'p']);
  pinsStore.setState(new Map(), true);
});

test('a tool that was cut moves to another agent that is selected', async () => {
  openDocument(restoreFlow(chainOf([agent(['add']), codeTool('add', 'return 1'), agent([], {}, { id: 'other' })])));
  await cut('add');
  select(['other']);
  await paste();
  expect([openNode('agent').node.uses, openNode('other').node.uses]).toEqual([[], ['add']]);
});

test('extracting again after an undo replaces the subflow, and no two share a name', async () => {
  vi.mocked(askText).mockResolvedValue('Greeting');
  const listed = async () => (await listPublished()).filter(({ name }) => name.startsWith('Greeting'));
  openDocument(restoreFlow(chainOf([input(), prompt('a'), prompt('b'), output({ a: '{{a.text}}' })])));
  await extractSelection(['a']);
  undo();
  await extractSelection(['a']);
  expect((await listed()).map(({ id }) => id)).toEqual([subflowsOf(currentFlow())[0].id]);
  await extractSelection(['b']);
  expect((await listed()).map(({ name }) => name).sort()).toEqual(['Greeting', 'Greeting 2']);
});

test('a published flow is listed under the name that it has now', async () => {
  await addVersion(restoreFlow({ ...shout, id: 'renamed' }));
  await changeRecord('renamed', { name: 'Louder' });
  expect((await listPublished()).find(({ id }) => id === 'renamed')?.name).toBe('Louder');
});

function rename(id: string, at: (string | number)[], to: string) {
  const { node } = openNode(id);
  const from = at.at(-1) === 'name' ? (valueAt(node, at) as string) : String(at.at(-1));
  const holder = at.slice(0, -1);
  const edited =
    at.at(-1) === 'name'
      ? withValueAt(node, at, to)
      : withValueAt(node, holder, withKeyRenamed(valueAt(node, holder) as any, from, to));
  const { flow, affected } = renameWithCode(currentProgram(), edited, from, to) as Renamed;
  commitFlow(flow, to);
  return affected.map(({ id }) => id);
}

test('a field that two branches give follows once both have renamed it, and is a problem in between', () => {
  const sorter = (id: string) => ({
    id,
    kind: 'llm',
    inputs: { prompt: 'Sort' },
    config: { outputSchema: { properties: { topic: {} } } },
  });
  const branches = [{ port: 'yes', code: 'return true' }];
  const nodes = [
    { id: 'if', kind: 'condition', config: { branches } },
    sorter('a'),
    sorter('b'),
    { id: 'merge', kind: 'aggregator' },
  ];
  openDocument(
    restoreFlow(
      flowOf(
        [...nodes, output({ is: '{{merge.result.data.topic}}' })],
        ['if:yes > a > merge > out', 'if:else > b > merge'],
      ),
    ),
  );
  const at = ['config', 'outputSchema', 'properties', 'topic'];
  const problems = () => settledAnalysis(findProblems).problems.map(({ failure }) => failure.message);
  expect(rename('a', at, 'subject')).toEqual(['out']);
  expect(problems()).toEqual([expect.stringMatching(/asks for "topic", but "a.*gives: subject/)]);
  expect(rename('b', at, 'subject')).toEqual([]);
  expect([openNode('out').node.inputs, problems()]).toEqual([{ is: '{{merge.result.data.subject}}' }, []]);
});

test('a node that reads a renamed field within a whole value is pointed out', () => {
  openDocument(
    restoreFlow(chainOf([input({ name: 'q' }), code('c', 'return inputs.all.q', { inputs: { all: '{{in}}' } })])),
  );
  expect(rename('in', ['config', 'fields', 0, 'name'], 'question')).toEqual(['c']);
});

test('saved tests follow a renamed field and a renamed output', () => {
  const checks = [{ field: 'a.length' }, { field: 'ab' }, { type: 'equals', value: { a: 'Hi' } }];
  openDocument(restoreFlow({ ...line, tests: [{ turns: [{ inputs: { q: 'Hi' }, checks }] }] }));
  rename('in', ['config', 'fields', 0, 'name'], 'question');
  rename('out', ['inputs', 'a'], 'reply');
  const followed = [{ field: 'reply.length' }, { field: 'ab' }, { type: 'equals', value: { reply: 'Hi' } }];
  expect(currentFlow().tests).toEqual([{ turns: [{ inputs: { question: 'Hi' }, checks: followed }] }]);
});

test("a loop's body cannot be a step that follows the loop", () => {
  const loop = { id: 'loop', kind: 'loop', inputs: { items: '3' } };
  openDocument(restoreFlow(chainOf([prompt('before'), loop, prompt('next'), prompt('last')])));
  const offered = toolChoices('loop').items.filter(({ id }) => id.startsWith('node '));
  expect(offered.map(({ label }) => label)).toEqual(['before']);
});
