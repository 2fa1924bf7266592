import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { evaluate, loadFlow } from '../../src/index.ts';
import { saveFile, saveFlows, scratch, startCommand, tabloom } from '../support/command.ts';
import { chainOf, code, fileOf, input, output } from '../support/flows.ts';
import { says, stall, startModelServer, type Responder } from '../support/model-server.ts';

const usage = { prompt_tokens: 1000, completion_tokens: 0, total_tokens: 1000 };
const echo: Responder = ({ body }) =>
  says(body.model === 'poor' ? '<&\u0001' : body.messages.at(-1).content, { usage });
const flow = chainOf(
  [
    input({ name: 'q' }),
    { id: 'llm', kind: 'llm', inputs: { prompt: '{{in.q}}' } },
    output({ text: '{{llm.response}}' }),
  ],
  { evaluation: { checks: [{ type: 'equals', field: 'text', value: '{{row.q}}' }] } },
);
const table = saveFile('q\na\nb\nc\n', 'cases.csv');

async function model(script: Responder) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return { ...server, env: { OPENAI_BASE_URL: server.baseURL, OPENAI_MODEL: 'gpt-4o-mini' } };
}

test('models are compared in a table, JSON and JUnit, and are asked once', async () => {
  const { env, requests } = await model(echo);
  const junit = scratch('junit.xml');
  const args = ['eval', saveFlows(flow), '--rows', table, '--model', 'gpt-4o-mini', '--model', 'poor'];
  const first = await tabloom([...args, '--junit', junit], env);
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining('3 cases × 2 variants: 6 runs to make.') });
  expect(first.stdout).toMatch(/gpt-4o-mini +3\/3 .*\$0\.00045 .*\npoor +0\/3 .* unknown /);
  expect(first.stdout).toContain('0 better, 3 worse (row 2, 3, 4). That could be chance (p = 0.25).');
  expect(readFileSync(junit, 'utf8')).toMatch(/name="poor" tests="3" failures="3" errors="0">\n.*&#60;&#38;/);

  const again = await tabloom([...args, '--json', '--min-pass', '0', '--price', 'poor=1000,0'], env);
  expect(again.code).toBe(0);
  expect(again.lines()[0].variants[1]).toMatchObject({
    name: 'poor',
    total: 3,
    passed: 0,
    failed: 3,
    errors: 0,
    cost: 3,
  });
  expect(requests).toHaveLength(6);
});

test('an evaluation that is killed goes on where it was', async () => {
  const { env, requests } = await model((request, index) => (index === 2 ? stall() : echo(request, index)));
  const args = ['eval', saveFlows(flow), '--rows', table, '--concurrency', '1'];
  const { child, ended } = startCommand(args, env);
  await vi.waitFor(() => expect(requests).toHaveLength(3), 20_000);
  child.kill('SIGKILL');
  await ended;
  expect((await tabloom(args, env)).code).toBe(0);
  expect(requests).toHaveLength(4);
});

test('the library reuses the answers that it gave', async () => {
  const { connection, requests } = await model(echo);
  const [program, rows] = [loadFlow(fileOf(flow)), [{ q: 'a' }]];
  const first = await evaluate(program, { connection, rows });
  const again = await evaluate(program, {
    connection,
    rows,
    reuse: first.answers,
    checks: [{ type: 'contains', value: 'z' }],
  });
  expect([first.rows[0].status, again.rows[0].status, requests.length]).toEqual(['passed', 'failed', 1]);
});

test('the template’s cases run as the manual says', async () => {
  const [line] = /(?<=^tabloom )eval public.*$/m.exec(readFileSync('docs/guides/evaluate.md', 'utf8'))!;
  const run = await tabloom([...line.split(' '), '--json']);
  expect([run.code, run.lines()[0].variants[0]]).toMatchObject([0, { total: 20, errors: 0 }]);
});

test('--against runs another file on the same cases and checks', async () => {
  const { env, requests } = await model(echo);
  const older = saveFlows(
    chainOf([input({ name: 'q' }), output({ text: 'a' })], {
      evaluation: { checks: [{ type: 'contains', value: 'a' }] },
    }),
  );
  const run = await tabloom(['eval', saveFlows(flow), '--rows', table, '--against', older, '--json'], env);
  expect(run.lines()[0].variants).toMatchObject([
    { passed: 3 },
    { name: older, passed: 1, failed: 2, comparison: { better: [], worse: [3, 4] } },
  ]);
  expect([run.code, requests.length]).toEqual([1, 3]);
});

const measuring = (cases: object[] = []) =>
  saveFlows(
    chainOf(
      [
        input({ name: 'doc', type: 'file', required: true }),
        code('size', 'return inputs.doc.size', { inputs: { doc: '{{in.doc}}' } }),
        output({ size: '{{size}}' }),
      ],
      { evaluation: { checks: [{ type: 'number', value: 2 }], cases } },
    ),
  );

test('a case names a file beside its table, and runs again when that changes', async () => {
  const [path, rows] = [measuring(), saveFile('doc\nnote.txt\nmissing.txt\n', 'cases.csv')];
  async function statusesWith(text: string) {
    writeFileSync(join(dirname(rows), 'note.txt'), text);
    const run = await tabloom(['eval', path, '--json', '--rows', rows]);
    expect(run.stdout).toContain('no such file');
    return run.lines()[0].rows.map(({ status }) => status);
  }
  expect(await statusesWith('hi')).toEqual(['passed', 'error']);
  expect(await statusesWith('hello')).toEqual(['failed', 'error']);
});

test('a flow’s own cases cannot make the command read a file', async () => {
  const run = await tabloom(['eval', measuring([{ doc: saveFile('hi') }])]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('0 runs to make') });
});

test('a chat’s attachments come from paths in a table, and never from paths in the flow', async () => {
  const note = saveFile('hi', 'note.txt');
  const evaluation = { checks: [{ type: 'equals', value: 2 }], cases: [{ message: 'Read it', files: note }] };
  const nodes = [{ id: 'chat', kind: 'chat-trigger' }, output({ size: '{{chat.files[0].size}}' })];
  const path = saveFlows(chainOf(nodes, { evaluation }));
  const rows = saveFile(`message,files\nRead it,${note}\nAnd this,missing.txt\n`, 'cases.csv');
  const fromTable = await tabloom(['eval', path, '--json', '--rows', rows]);
  expect(fromTable.lines()[0].rows).toMatchObject([{ status: 'passed' }, { status: 'error' }]);
  expect((await tabloom(['eval', path])).stdout).toContain('must hold attached files');
});

test('every variant gets the cases’ files, which the library also takes as a File', async () => {
  const nodes = [{ id: 'chat', kind: 'chat-trigger' }, output({ text: '{{chat.files[0].base64}}' })];
  const id = createHash('sha256').update('hi').digest('hex');
  const note = { type: 'file', id, name: 'note.txt', mediaType: 'text/plain', size: 2 };
  const evaluation = { checks: [{ type: 'equals', value: 'aGk=' }], cases: [{ message: 'Read it', files: [note] }] };
  const withCases = { ...fileOf(chainOf(nodes, { evaluation })), files: { [id]: 'aGk=' } };
  const path = saveFile(JSON.stringify(withCases), 'cases.tabloom.json');
  expect(await tabloom(['eval', path, '--against', saveFlows(chainOf(nodes))])).toMatchObject({ code: 0 });

  const variants = [{ name: 'other', flow: loadFlow(fileOf(chainOf(nodes))) }];
  for (const rows of [undefined, [{ message: 'Read it', files: [new File(['hi'], 'note.txt')] }]])
    expect((await evaluate(loadFlow(withCases), { variants, rows })).rows).toMatchObject([{ status: 'passed' }]);
});

test('--column gives each variant its field, and a row that cannot be read is named once', async () => {
  const checks = [{ type: 'equals', field: 'text', value: '{{row.问题}}' }];
  const echoing = (name: string) =>
    saveFlows(
      chainOf([input({ name, required: true }), output({ text: `{{in.${name}}}` })], { evaluation: { checks } }),
    );
  const columns = ['--column', 'q=问题', '--column', 'question=问题'];
  const rows = saveFile('问题,备注\n漏水,a\n,b\n', 'cases.csv');
  const { stdout } = await tabloom([
    'eval',
    echoing('q'),
    '--against',
    echoing('question'),
    '--rows',
    rows,
    ...columns,
  ]);
  expect(stdout.match(/ 1\/2 /g)).toHaveLength(2);
  expect(stdout.split('\n')[0].match(/Row 3/g)).toHaveLength(1);
});

test('a model gives the same answers whether the environment or --model names it', async () => {
  const { env, requests } = await model(echo);
  const path = saveFlows(flow);
  const args = ['eval', path, '--rows', table];
  await tabloom(args, env);
  const named = await tabloom([...args, '--model', 'gpt-4o-mini'], { ...env, OPENAI_MODEL: 'poor' });
  expect([named.code, named.stderr, requests.length]).toEqual([0, expect.stringContaining('0 runs to make'), 3]);
  expect([(await tabloom(args, { ...env, OPENAI_MODEL: 'poor' })).code, requests.length]).toEqual([1, 6]);
});

test('after an edit, a reply is reused only from the same model, however it was named', async () => {
  const { connection, requests } = await model(echo);
  const given = { rows: [{ q: 'a' }], connection: { ...connection, model: 'usual' } };
  const { answers: reuse } = await evaluate(loadFlow(fileOf(flow)), given);
  const nodes = { out: { inputs: { more: '1' } } };
  const asked = async (model?: string, usual = 'other') => {
    const options = { ...given, reuse, connection: { ...connection, model: usual } };
    await evaluate(loadFlow(fileOf(flow)), { ...options, variants: [{ name: 'edited', model, nodes }] });
    return requests.length;
  };
  expect([await asked('usual'), await asked('other', 'usual'), await asked()]).toEqual([1, 2, 3]);
});
