import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { packTurns } from '../../src/runtime/tests/format.ts';
import { saveFlows, scratch, tabloom } from '../support/command.ts';
import { agent, chainOf, output, tool } from '../support/flows.ts';
import { calls, says, startModelServer, status } from '../support/model-server.ts';
import { fakeHttp, hostWith, recorded, request } from '../support/recorded.ts';
import { scriptedModel } from '../support/scripted-model.ts';

const flow = ({ systemPrompt = 'Refund.', text = '{{agent.response}}', url = 'https://shop.test/refund' } = {}) =>
  chainOf([
    agent(['r'], { systemPrompt, model: 'own' }),
    request('r', { method: 'POST', url }, { tool: tool('refund', { sum: 'number' }) }),
    output({ text }),
  ]);

async function withTest(changes: object = {}, both: object = {}) {
  const model = scriptedModel([calls('refund', { sum: 5 }), says('Refunded.')]);
  const { entries } = await recorded(flow(both), hostWith({ model, http: fakeHttp() }));
  const turns = packTurns([{ inputs: {}, entries, checks: [{ type: 'equals', field: 'text', value: 'Refunded.' }] }]);
  return saveFlows({ ...flow({ ...both, ...changes }), tests: [{ id: 't', name: 'Refunds', turns }] });
}

test('passing tests exit 0, with no model', async () => {
  expect(await tabloom(['test', await withTest()])).toMatchObject({
    code: 0,
    stdout: '✓ Refunds\n1 passed, 0 failed, 0 stale\n',
  });
});

test('a folder has the tests of all its flows run, past a broken file', async () => {
  const root = scratch('flows');
  mkdirSync(root);
  const at = (name: string) => join(root, `${name}.tabloom.yaml`);
  const put = (name: string, from: string) =>
    writeFileSync(at(name), stringify(JSON.parse(readFileSync(from, 'utf8'))));
  put('untested', saveFlows(flow()));
  expect(await tabloom(['test', root])).toMatchObject({ code: 2, stderr: expect.stringContaining('No file') });
  put('b', await withTest());
  expect(await tabloom(['test', root])).toMatchObject({
    code: 0,
    stdout: `${at('b')}\n✓ Refunds\n1 passed, 0 failed, 0 stale\n`,
  });
  writeFileSync(at('a'), 'format: tabloom\n<<<<<<< HEAD\n');
  expect(await tabloom(['test', root])).toMatchObject({ code: 2, stderr: expect.stringContaining(at('a')) });
  put('c', await withTest({ text: 'No.' }));
  const { code, lines } = await tabloom(['test', root, '--json']);
  expect([code, ...lines()]).toMatchObject([
    1,
    { file: at('b'), status: 'passed' },
    { file: at('c'), status: 'failed' },
  ]);
});

test('a failure exits 1 and shows the difference', async () => {
  const run = await tabloom(['test', await withTest({ text: 'Not {{agent.response}}' })]);
  expect([run.code, run.stdout]).toEqual([
    1,
    expect.stringContaining('    - Not Refunded.\n    + Refunded.\n0 passed, 1 failed'),
  ]);
});

test('a stale test is neither passed nor failed, and exits 2', async () => {
  const run = await tabloom(['test', await withTest({ systemPrompt: 'Refuse.' }), '--json']);
  expect([run.code, run.lines()]).toMatchObject([2, [{ name: 'Refunds', status: 'stale' }]]);
  expect(run.stderr).toContain('0 passed, 0 failed, 1 stale');
});

test('no tests, or one that cannot be read, exit 2', async () => {
  expect(await tabloom(['test', saveFlows(flow())])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no tests'),
  });
  const damaged = saveFlows({ ...flow(), tests: [{ id: 't', name: 'T' }] });
  expect(await tabloom(['test', damaged])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Test 1 cannot be read'),
  });
});

test('--live asks the model, and makes a change only if --approve names it', async () => {
  const [model, shop] = await Promise.all([startModelServer(), startModelServer(() => status(200, {}))]);
  for (const server of [model, shop]) onTestFinished(() => server.close());
  const file = await withTest({ systemPrompt: 'Repay.' }, { url: `${shop.baseURL}/responses` });
  const live = async (sum: number, ...flags: string[]) => {
    model.script([calls('refund', { sum }), says('Refunded.')]);
    const { code } = await tabloom(['test', file, '--live', ...flags], { OPENAI_BASE_URL: model.baseURL });
    return [code, shop.requests.length];
  };
  expect(await live(5)).toEqual([0, 0]);
  expect(await live(6)).toEqual([1, 0]);
  expect(await live(6, '--approve', 'refund')).toEqual([0, 1]);
});

test.for([undefined, { ...tool('pay'), approval: true }])(
  '--approve names the body of a loop, as in an evaluation',
  async (asTool) => {
    const shop = await startModelServer(() => status(200, {}));
    onTestFinished(() => shop.close());
    const each = { id: 'each', kind: 'loop', uses: ['post'], inputs: { items: 1 } };
    const post = request('post', { method: 'POST', url: `${shop.baseURL}/responses` }, { tool: asTool });
    const tests = [{ id: 't', name: 'Pays', turns: packTurns([{ inputs: {}, entries: [], checks: [] }]) }];
    const file = saveFlows({ ...chainOf([each, post, output({ text: 'Paid' })]), tests });
    const live = (...flags: string[]) => tabloom(['test', file, '--live', ...flags]);
    const [unnamed, misspelt] = await Promise.all([live(), live('--approve', 'psot')]);
    expect([unnamed.code, misspelt.code, shop.requests.length]).toEqual([1, 2, 0]);
    if (!asTool) expect(unnamed.stderr).toContain('pass --approve post.');
    const named = await Promise.all(['post', asTool ? 'pay' : 'each'].map((name) => live('--approve', name)));
    expect([...named.map(({ code }) => code), shop.requests.length]).toEqual([0, 0, 2]);
  },
);
