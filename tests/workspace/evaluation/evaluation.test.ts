import { expect, onTestFinished, test, vi } from 'vitest';
import { createHost } from '../../../src/adapters/host/create-host.ts';
import { readDelimited } from '../../../src/adapters/table/delimited.ts';
import { toDraft, toRowCheck } from '../../../src/features/tests/check-draft.ts';
import type { Setup } from '../../../src/storage/evaluations.ts';
import { chainOf, fileOf, input, output } from '../../support/flows.ts';
import { freshLibrary } from '../../support/fresh-library.ts';
import { says, startModelServer } from '../../support/model-server.ts';
import { notebook } from '../../support/state.ts';

const checks = [{ type: 'equals', field: 'answer', value: '{{row.expected}}' }];
const cases = ['a', 'b', 'c', 'd'].map((word) => ({ word, expected: word.toUpperCase() }));
const flow = chainOf(
  [
    input({ name: 'word', required: true }, { name: 'size', type: 'number', required: false }),
    { id: 'ask', kind: 'llm', inputs: { prompt: '{{in.word}}' } },
    output({ answer: '{{ask.response}}' }),
  ],
  { evaluation: { checks, cases } },
);

vi.stubGlobal('navigator', {});

async function load() {
  return {
    ...(await import('../../../src/storage/evaluations.ts')),
    ...(await import('../../../src/storage/settings.ts')),
    ...(await import('../../../src/workspace/host.ts')),
    ...(await import('../../../src/workspace/evaluation/cases.ts')),
    ...(await import('../../../src/workspace/evaluation/kept-evaluation.ts')),
    ...(await import('../../../src/workspace/evaluation/prune.ts')),
    ...(await import('../../../src/workspace/evaluation/run-evaluation.ts')),
  };
}

/** The flow is open, and each request to its model costs a dollar. */
async function evaluating() {
  const server = await startModelServer(({ body }) => says(body.messages.at(-1).content.toUpperCase()));
  onTestFinished(() => server.close());
  const page = { ...(await freshLibrary()), ...(await load()) };
  await page.add(fileOf(flow));
  page.showFlow(await page.draft('main'), (await page.loadDraft('main'))!.record.stamp);
  const { baseURL, model } = server.connection;
  const connection = {
    kind: 'connection',
    name: 'Test',
    formerNames: [],
    preset: 'custom',
    baseURL,
    model,
    keyless: true,
  };
  const items = [
    { id: 'connection Test', ...connection },
    { id: 'default model', kind: 'default', name: 'model', connection: 'Test' },
    { id: `price ${model}`, kind: 'price', name: model, input: 100_000, output: 0 },
  ];
  for (const item of items) await new page.Table('settings').put(item);
  await page.reloadSettings();
  page.provideRunServices({
    pageHost: async () => createHost({ connection: () => server.connection } as never),
    confirmTrust: async () => true,
  } as never);
  async function evaluate(setup: Partial<Setup> = {}) {
    const planned = await page.planEvaluation({ variants: [{ type: 'draft' }], repeats: 1, concurrency: 1, ...setup });
    await page.startEvaluation(planned);
    return page.loadEvaluation(planned.record.id);
  }
  return { page, server, evaluate };
}

test('the cap holds when an evaluation goes on, until the user raises it', async () => {
  const { page, server, evaluate } = await evaluating();
  const evaluation = await evaluate({ maxCost: 2 });
  await page.goOnWithEvaluation(evaluation.record.id);
  expect(server.requests).toHaveLength(2);
  expect(evaluation.record).toMatchObject({ spent: 2, stoppedBy: [{ code: 'evaluation.capReached' }] });
  await page.goOnWithEvaluation(evaluation.record.id, true);
  expect(evaluation.record).toMatchObject({ spent: 4, figures: [{ passRate: 1, cost: 4 }] });
  expect(evaluation.summarize()[0].reused.requests).toBe(0);
});

test('asking anew reuses nothing older, and going on with it reuses its own answers', async () => {
  const { page, server, evaluate } = await evaluating();
  await evaluate();
  expect((await evaluate()).record.spent).toBe(0);
  const { record } = await evaluate({ fresh: true, maxCost: 3 });
  await page.goOnWithEvaluation(record.id, true);
  expect(server.requests).toHaveLength(8);
});

test('past the budget the oldest evaluations go, and the traces of the others stay', async () => {
  const { page, evaluate } = await evaluating();
  const first = await evaluate();
  const last = await evaluate({ fresh: true });
  await page.pruneEvaluations('main', { count: 30, bytes: 1 });
  expect(await page.evaluations.ids()).toEqual([last.record.id]);
  expect(await page.parts.ids(first.record.id)).toEqual([]);
  expect(await page.openAnswer(first.done[0].answerId!)).toBeUndefined();
  expect((await page.openAnswer(last.done[0].answerId!))?.file.flows[0].nodes).toHaveLength(3);
});

test('a backup holds cases, results and traces, and deleting the flow leaves none', async () => {
  const { page, evaluate } = await evaluating();
  const { id } = (await evaluate()).record;
  const backup = await page.writeBackup([], async (_table, record) => record);
  await page.changeRecord('main', { trashedAt: 1 });
  await page.deleteTrashed(['main']);
  expect([await page.evaluations.ids(), await page.answers.ids(), await page.parts.ids()]).toEqual([[], [], []]);

  const other = { ...(await freshLibrary()), ...(await load()) };
  await other.restore(backup);
  expect((await other.draft('main')).evaluation).toEqual({ checks, cases });
  const { done } = await other.loadEvaluation(id);
  expect((await other.openAnswer(done[3].answerId!))?.result?.output).toEqual({ answer: 'D' });
});

test('the run behind a cell is marked, so that a fork of it is held back too', async () => {
  const { page, evaluate } = await evaluating();
  expect((await page.openAnswer((await evaluate()).done[0].answerId!))?.recording.start.isCase).toBe(true);
});

test('a chat turn becomes a case with its attachments, its user and the turns before it', async () => {
  const { page } = await evaluating();
  const { PageRun, runsStore } = await import('../../../src/workspace/runs/store.ts');
  await page.add(fileOf({ ...notebook('user'), id: 'notes' }));
  page.showFlow(await page.draft('notes'), (await page.loadDraft('notes'))!.record.stamp);
  const files = [{ type: 'file', id: 'a'.repeat(64), name: 'a.txt', mediaType: 'text/plain', size: 1 }];
  const turn = { message: 'I am Ann', answer: 'Hi', memory: {} };
  async function add(id: string, start: object) {
    const run = new PageRun(id, { flows: [page.currentFlow()] } as never);
    run.recording = { way: 'run', start: { message: 'Who?', ...start }, entries: [], carried: [] };
    runsStore.setState({ shown: run, active: [run] });
    await page.addRunAsCase(id);
  }
  const later = { files, conversation: { id: 'c', userId: 'ann', state: { n: 1 }, turns: [turn] } };
  await add('later', later);
  await add('first', { conversation: { id: 'c', userId: 'ann', turns: [] } });
  await add('twice', later);
  expect(page.evaluationOf(page.currentFlow()).cases).toMatchObject([
    { message: 'Who?', userId: 'ann', files, earlier_turns: [{ ...turn, state: { n: 1 } }] },
    { message: 'Who?', files: null, earlier_turns: null },
  ]);
});

test('pasted cells go where the cursor is, and under a header they are added by name', async () => {
  const { page } = await evaluating();
  expect(page.withPasted(cases, '1\t"two\nlines"\r\n\tX\r\n', 3, 1).slice(3)).toEqual([
    { word: 'd', size: '1', expected: 'two\nlines' },
    { size: null, expected: 'X' },
  ]);
  expect(page.withPasted(cases, 'Expected\tWord\tnote\nE\te\thi', 0, 0)).toEqual([
    ...cases,
    { expected: 'E', word: 'e', note: 'hi' },
  ]);
});

test('an imported table keeps its mapping, its number format and its bad cells', async () => {
  const { page } = await evaluating();
  const table = readDelimited('text;n;word\ne;1.250;x\nf;lots;y\ng;;z', 'rows.csv', []);
  page.addTable(table, [0, 1], { decimalMark: ',' });
  page.renameColumn('expected', 'right answer');
  const evaluation = page.evaluationOf(page.currentFlow());
  expect(evaluation.cases.slice(4)).toEqual([
    { word: 'e', size: 1250, 'word (2)': 'x' },
    { word: 'f', size: 'lots', 'word (2)': 'y' },
    { word: 'g', size: null, 'word (2)': 'z' },
  ]);
  expect(evaluation.checks[0].value).toBe('{{row["right answer"]}}');
});

test.each<any>([
  { type: 'equals', field: 'a', value: '12' },
  { type: 'equals', value: { a: '{{row.a}}' } },
  { type: 'number', value: '{{row.a}}', tolerance: 0.5 },
  { type: 'judge', rubric: 'Kind.', connection: 'c', model: 'm' },
  { type: 'called', tool: 't', arguments: { a: '{{row.a}}' }, result: '{{row.b}}' },
  { type: 'order', tools: '{{row["the tools"]}}' },
  { type: 'order', tools: ['a', 'b'] },
  { type: 'maxIterations', value: 3 },
])('the check editor gives back a $type check as it was', (check) => {
  expect(toRowCheck(toDraft(check))).toEqual(check);
});
