import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { saveFile, saveFlows, scratch, script, startCommand, tabloom } from '../support/command.ts';
import { chainOf, fileOf, input, output, tool } from '../support/flows.ts';
import { startModelServer, status } from '../support/model-server.ts';

/** Looks up an order, asks how much to pay, and pays. While `bank.hangs` is set, a payment gets no answer. */
async function setUp(approval = false) {
  const bank = { hangs: false };
  const server = await startModelServer(({ body }) =>
    bank.hangs && body.amount ? new Promise(() => {}) : status(200, {}),
  );
  onTestFinished(() => server.close());
  const post = (id: string, body: object) => ({
    id,
    kind: 'http',
    config: { method: 'POST', url: `${server.baseURL}/responses`, body },
  });
  const fields = [{ name: 'amount', type: 'number', required: true }];
  const flow = chainOf([
    input({ name: 'id', default: 'a' }),
    post('look', { id: '{{in.id}}' }),
    { id: 'q', kind: 'ask', inputs: { question: 'How much for {{in.id}}?' }, config: { fields } },
    post('pay', { amount: '{{q.amount}}' }),
    output({ text: 'Paid {{q.amount}}' }),
  ]);
  if (approval) Object.assign(flow.nodes[3], { tool: tool('pay', undefined, { approval }) });
  const [path, file] = [saveFlows(flow), scratch('waiting.json')];
  const sent = () => server.requests.map(({ body }) => body.id ?? body.amount).join(' ');
  return { bank, path, file, sent, args: ['run', path, '--checkpoint', file] };
}

const five = ['--answer', 'q={"amount":5}'];

test('without a terminal or a checkpoint, a flow that asks is refused beforehand', async () => {
  const { path, sent } = await setUp();
  expect(await tabloom(['run', path])).toMatchObject({ code: 2, stderr: expect.stringContaining('--checkpoint FILE') });
  expect(sent()).toBe('');
});

test('a run waits in its file through a question and an approval, and repeats nothing', async () => {
  const { args, file, sent } = await setUp(true);
  const first = await tabloom([...args, '--json']);
  expect(first.code).toBe(3);
  expect(first.lines()).toMatchObject([{ status: 'waiting', waiting: [{ id: 'q', question: 'How much for a?' }] }]);

  const misfit = await tabloom([...args, '--answer', 'q={"amount":"five"}']);
  expect(misfit).toMatchObject({ code: 3, stderr: expect.stringContaining('The last answer was not taken') });
  const approval = await tabloom([...args, ...five]);
  expect(approval).toMatchObject({ code: 3, stderr: expect.stringContaining(`'pay:approval={"approved":true}'`) });
  const last = await tabloom([...args, '--answer', 'pay:approval={"approved":true}']);
  expect([last.code, last.stdout, sent(), existsSync(file)]).toEqual([0, 'Paid 5\n', 'a 5', false]);
});

test('a checkpoint is used once: by one of two processes, and never from a copy', async () => {
  const { args, path, file, sent } = await setUp();
  await tabloom(args);
  const copy = scratch();
  copyFileSync(file, copy);
  const both = await Promise.all([tabloom([...args, ...five]), tabloom([...args, ...five])]);
  expect(new Set(both.map(({ code }) => code))).toEqual(new Set([0, 2]));
  const again = await tabloom(['run', path, '--checkpoint', copy, ...five]);
  expect([again.code, again.stderr, sent()]).toEqual([2, expect.stringContaining('used already'), 'a 5']);
});

test('after a crash the run is interrupted, and its change is not sent again', async () => {
  const { args, bank, sent } = await setUp();
  await tabloom(args);
  bank.hangs = true;
  const { child, ended } = startCommand([...args, ...five]);
  await vi.waitFor(() => expect(sent()).toBe('a 5'), 20_000);
  child.kill('SIGKILL');
  await ended;
  const after = await tabloom([...args, ...five, '--json']);
  expect([after.code, after.lines()[0].status, sent()]).toEqual([1, 'interrupted', 'a 5']);
  expect(after.stderr).toMatch(/POST http.*responses/);
});

test('what is refused leaves the file as it was', async () => {
  const { args, path, file, sent } = await setUp();
  await tabloom(args);
  const whole = readFileSync(file, 'utf8');
  const damaged = saveFile(whole.replace('How much', 'How many'));
  const refusals = await Promise.all([
    tabloom([...args, ...five, '--input', 'id=b']),
    tabloom([...args, '--answer', 'q=five']),
    tabloom(['run', path, '--checkpoint', damaged, ...five]),
    tabloom(['run', path, '--checkpoint', path]),
  ]);
  expect(refusals.map(({ code, stderr }) => `${code} ${stderr}`)).toEqual(
    [/^2 .*another --input/, /^2 .*needs JSON/, /^2 .*damaged/, /^2 .*not a Tabloom checkpoint/].map((each) =>
      expect.stringMatching(each),
    ),
  );
  writeFileSync(path, readFileSync(path, 'utf8').replace('Paid', 'Sent'));
  expect(await tabloom([...args, ...five])).toMatchObject({ code: 2, stderr: expect.stringContaining('has changed') });
  expect([readFileSync(file, 'utf8'), sent()]).toEqual([whole, 'a']);
});

test.each([
  ['a run', [], 'q'],
  ['a row', ['--rows', saveFile('id\na\n', 'rows.csv')], '2/q'],
])('%s that lacks a credential still waits, and no file keeps the credential', async (_name, rows, id) => {
  const server = await startModelServer(() => status(200, {}));
  onTestFinished(() => server.close());
  const secret = 'sk-0123456789abcdefghij';
  const config = { method: 'POST', url: `${server.baseURL}/responses`, body: { key: '{{credentials.bank}}' } };
  const ask = { id: 'q', kind: 'ask', inputs: { question: 'Pay?' } };
  const nodes = [input({ name: 'id', default: 'a' }), ask, { id: 'pay', kind: 'http', config }];
  const flow = chainOf([...nodes, output({ text: '{{q.answer}}' })]);
  const path = saveFile(JSON.stringify({ ...fileOf(flow), version: 2 }));
  const args = ['run', path, '--checkpoint', scratch(), '--json', ...rows];
  const answer = [...args, '--answer', `${id}={"answer":"${secret}"}`];
  const state = { XDG_STATE_HOME: scratch('state') };
  await tabloom(args, state);
  expect(await tabloom(answer, state)).toMatchObject({ code: 1, stderr: expect.stringContaining('still waits') });

  const env = { ...state, TABLOOM_CREDENTIAL_BANK: secret, TABLOOM_CREDENTIAL_BANK_ORIGIN: server.baseURL };
  const last = await tabloom(answer, env);
  expect([last.code, last.lines()[0].output.text, server.requests.length]).toEqual([0, secret, 1]);
  const files = readdirSync(state.XDG_STATE_HOME, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  expect(files.map((each) => readFileSync(join(each.parentPath, each.name), 'utf8')).join()).not.toContain(secret);
});

test('the later turns of a conversation run after the one that waited', async () => {
  const ask = { id: 'q', kind: 'ask', inputs: { question: '{{chat.message}}?' } };
  const flow = saveFlows(chainOf([{ id: 'chat', kind: 'chat-trigger' }, ask, output({ text: '{{q.answer}}' })]));
  const args = ['run', flow, '--checkpoint', scratch(), '--message', 'One', '--message', 'Two', '--json'];
  await tabloom(args);
  expect((await tabloom([...args, '--answer', 'q={"answer":"A"}'])).lines()).toMatchObject([
    { output: { text: 'A' } },
    { waiting: [{ question: 'Two?' }] },
  ]);
});

test('rows wait, go on one by one, and an interrupted one does not send its change again', async () => {
  const { args: base, bank, sent } = await setUp();
  const args = [...base, '--rows', saveFile('id\na\nb\n', 'rows.csv'), '--concurrency', '1', '--json'];
  const first = await tabloom(args);
  const [a, b] = first.lines().map(({ waiting }) => waiting[0].id);
  expect(first.code).toBe(3);

  const second = await tabloom([...args, '--answer', `${b}={"amount":7}`]);
  expect([second.code, ...second.lines().map((line) => line.status)]).toEqual([3, 'waiting', 'succeeded']);

  bank.hangs = true;
  const { child, ended } = startCommand([...args, '--answer', `${a}={"amount":5}`]);
  await vi.waitFor(() => expect(sent()).toBe('a b 7 5'), 20_000);
  child.kill('SIGKILL');
  await ended;
  expect((await tabloom([...args, '--answer', `${a}={"amount":5}`])).code).toBe(2);
  expect((await tabloom([...args, '--resume'])).code).toBe(3);
  const last = await tabloom([...args, '--answer', `${a}={"amount":5}`]);
  expect([last.code, last.stderr, sent()]).toEqual([1, expect.stringContaining('was not sent'), 'a b 7 5']);
});

// util-linux's `script` gives the command a terminal.
test.runIf(spawnSync('script', ['--version']).status === 0)(
  'at a terminal it asks, until the answer fits',
  async () => {
    const { path, sent } = await setUp(true);
    const child = spawn('script', ['-qec', `"${process.execPath}" "${script}" run "${path}"`, '/dev/null']);
    onTestFinished(() => void child.kill());
    let screen = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
    const ended = once(child, 'close');
    for (const [prompt, typed] of [
      ['amount (number): ', 'five'],
      ['as a number', '5'],
      ['Approve? [y/N] ', 'y'],
    ]) {
      await vi.waitFor(() => expect(screen).toContain(prompt), 20_000);
      child.stdin.write(`${typed}\n`);
    }
    expect([(await ended)[0], screen, sent()]).toEqual([0, expect.stringContaining('Paid 5'), 'a 5']);
  },
);
