import { execFile } from 'node:child_process';
import { appendFileSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { saveFile, saveFlows, scratch, script, startCommand, tabloom } from '../support/command.ts';
import { agent, chainOf, fileOf, input, output, tool } from '../support/flows.ts';
import { calls, says, stall, startModelServer, status, type Reply } from '../support/model-server.ts';
import { state } from '../support/state.ts';

/** A model that echoes a row's id and a bank that takes its payment, unless `replies` says otherwise for that id. */
async function setUp({ pays = false, ids = 'abcde' } = {}) {
  const replies: Record<'model' | 'bank', Record<string, Reply>> = { model: {}, bank: {} };
  const idOf = ({ body }: any) => body.messages.at(-1).content;
  const model = await startModelServer((request) => replies.model[idOf(request)] ?? says(`re ${idOf(request)}`), {
    apiKey: 'sk-test-0123456789',
  });
  const bank = await startModelServer(({ body }) => replies.bank[body.id] ?? status(200, {}));
  onTestFinished(async () => {
    await Promise.all([model.close(), bank.close()]);
  });
  const config = { method: 'POST', url: `${bank.baseURL}/responses`, body: { id: '{{in.id}}' } };
  const flowWith = (systemPrompt: string, more = {}) =>
    chainOf([
      input({ name: 'id' }, { name: 'note' }),
      ...(pays ? [{ id: 'pay', kind: 'http', config: { ...config, ...more } }] : []),
      agent([], { model: 'own', systemPrompt }, { inputs: { prompt: '{{in.id}}' } }),
      output({ reply: '{{agent.response}}' }),
    ]);
  const flow = saveFlows(flowWith('Help.'));
  const table = saveFile(['id', ...ids.split('')].join('\n'), 'rows.csv');
  const env = { OPENAI_BASE_URL: model.baseURL, OPENAI_API_KEY: 'sk-test-0123456789', XDG_STATE_HOME: scratch() };
  const args = ['run', flow, '--rows', table, '--concurrency', '1'];
  const asked = () => model.requests.map(idOf).join('');
  const paid = () => bank.requests.map(({ body }) => body.id).join('');
  return {
    replies,
    table,
    env,
    args,
    asked,
    paid,
    bank,
    editFlow: (systemPrompt: string, more = {}) =>
      writeFileSync(flow, JSON.stringify(fileOf(flowWith(systemPrompt, more)))),
    stateFiles: () =>
      readdirSync(join(env.XDG_STATE_HOME, 'tabloom')).map((name) => join(env.XDG_STATE_HOME, 'tabloom', name)),
    run: (...flags: string[]) => tabloom([...args, ...flags], env),
    /** Starts the command, and gives it once that server has the request of row c and leaves it unanswered. */
    async stallAt(server: 'model' | 'bank', ...flags: string[]) {
      replies[server].c = stall();
      const command = startCommand([...args, ...flags], env);
      await vi.waitUntil(() => (server === 'model' ? asked() : paid()).includes('c'), 20_000);
      delete replies[server].c;
      return { ...command, kill: (signal: NodeJS.Signals) => (command.child.kill(signal), command.ended) };
    },
  };
}

const whole = (ids = 'abcde') => `\uFEFFid,reply,error,tokens,cost\r\n${ids.replace(/./g, '$&,re $&,,15,unknown\r\n')}`;
const refusal = (text: string) => ({ code: 2, stdout: '', stderr: expect.stringContaining(text) });

describe('rows that were cut short', () => {
  test.each(['SIGKILL', 'SIGHUP'] as const)('by %s go on with the rest, into one recording', async (signal) => {
    const job = await setUp({ pays: true });
    const recording = scratch();
    await (await job.stallAt('model', '--record', recording)).kill(signal);
    expect(await job.run('--record', recording, '--resume')).toMatchObject({ code: 0, stdout: whole() });
    expect([job.asked(), job.paid()]).toEqual(['abccde', 'abcde']);
    expect(await tabloom([...job.args, '--replay', recording])).toMatchObject({ code: 0, stdout: whole() });
  });

  test('never send a begun change again without --resend', async () => {
    const job = await setUp({ pays: true });
    await (await job.stallAt('bank')).kill('SIGKILL');
    for (const _time of [1, 2])
      expect(await job.run('--resume')).toMatchObject({ code: 1, stderr: expect.stringMatching(/Row 4.*--resend/s) });
    expect(job.paid()).toBe('abcde');
    expect(await job.run('--resume', '--resend')).toMatchObject({ code: 0, stdout: whole() });
    expect(job.paid()).toBe('abcdec');
  });

  test('are not lost to a second command, at the same time or later', async () => {
    const job = await setUp();
    const first = await job.stallAt('model');
    expect(await job.run('--resume')).toMatchObject(refusal('already running'));
    await first.kill('SIGKILL');
    expect(await job.run()).toMatchObject(refusal('2 of 5 rows done. Add --resume'));
    expect(await job.run('--resume', '--input', 'note=x')).toMatchObject(refusal('nothing to resume'));
    expect(await job.run('--resume', '--json')).toMatchObject(refusal('without --json'));
    expect(job.asked()).toBe('abc');
    expect(await job.run('--restart')).toMatchObject({ code: 0, stdout: whole() });
    expect(job.asked()).toBe('abcabcde');
  });

  test('go on past a torn last line, on a table that has grown and been sorted', async () => {
    const job = await setUp();
    await (await job.stallAt('model')).kill('SIGKILL');
    const journal = job.stateFiles().find((path) => path.endsWith('.unfinished'))!;
    appendFileSync(journal, '{"key":"12');
    writeFileSync(job.table, 'id\nf\nb\na\nc\na');
    expect(await job.run('--resume')).toMatchObject({ code: 0, stdout: whole('fbaca') });
    expect(job.asked()).toBe('abcfca');
  });

  test('are mixed with those of an edited flow only on request', async () => {
    const job = await setUp();
    await (await job.stallAt('model')).kill('SIGKILL');
    job.editFlow('Help more.');
    expect(await job.run('--resume')).toMatchObject(refusal('The flow has changed'));
    expect(await job.run('--resume', '--allow-edits')).toMatchObject({ code: 0, stdout: whole() });
    expect(job.asked()).toBe('abccde');
  });

  test('keep an output that the edited flow has renamed', async () => {
    const job = await setUp({ ids: 'ac' });
    await (await job.stallAt('model')).kill('SIGKILL');
    const flow = job.args[1];
    writeFileSync(flow, readFileSync(flow, 'utf8').replace('"reply"', '"said"'));
    const { stdout } = await job.run('--resume', '--allow-edits');
    expect(stdout).toBe('\uFEFFid,said,reply,error,tokens,cost\r\na,,re a,,15,unknown\r\nc,re c,,,15,unknown\r\n');
  });
});

describe('failed rows', () => {
  test('are tried again, but a change only if its server turned it away', async () => {
    const job = await setUp({ pays: true });
    job.replies.bank = { b: status(429), c: status(500) };
    job.replies.model = { d: status(400) };
    expect((await job.run()).code).toBe(1);
    Object.assign(job.replies, { bank: {}, model: {} });
    expect((await job.run('--resume')).stderr).toContain('4 succeeded, 1 failed');
    expect(job.paid()).toBe('abcdeb');
  });

  test('remember their changes when a cell is corrected', async () => {
    const job = await setUp({ pays: true, ids: 'a' });
    job.replies.model.a = status(400);
    await job.run();
    job.replies.model = {};
    writeFileSync(job.table, 'id,note\na,corrected');
    expect(await job.run('--resume')).toMatchObject(refusal('Row 2 of the table has changed'));
    expect((await job.run('--resume', '--allow-edits')).code).toBe(0);
    expect(job.paid()).toBe('a');
  });

  test('include one whose agent was stopped, unless the flow reads why', async () => {
    const server = await startModelServer(() => calls('look'));
    onTestFinished(() => server.close());
    const look = { id: 'look', kind: 'prompt', config: { template: 'Nothing.' }, tool: tool('look') };
    const run = (outputs: object) => {
      const nodes = [input({ name: 'id' }), agent(['look'], { model: 'own', maxIterations: 2 }), look, output(outputs)];
      const args = ['run', saveFlows(chainOf(nodes)), '--rows', saveFile('id\na'), '--json'];
      return tabloom(args, { OPENAI_BASE_URL: server.baseURL });
    };
    expect((await run({ text: '{{agent.response}}' })).lines()).toMatchObject([
      { status: 'failed', error: { nodeId: 'agent', message: expect.stringContaining('limit of 2 iterations') } },
    ]);
    expect((await run({ why: '{{agent.stopReason}}' })).lines()).toMatchObject([{ output: { why: 'max_iterations' } }]);
  });
});

describe('a failure that every row would share stops the rest:', () => {
  test('a refused model key', async () => {
    const job = await setUp({ pays: true });
    const run = await tabloom(job.args, { ...job.env, OPENAI_API_KEY: 'sk-wrong-0123456789' });
    expect([run.code, run.stderr, job.paid()]).toEqual([1, expect.stringContaining('1 failed, 4 not run'), 'a']);
    expect(await job.run('--resume')).toMatchObject({ code: 0, stdout: whole() });
    expect(job.paid()).toBe('abcde');
  });

  test('a missing credential', async () => {
    const job = await setUp({ pays: true });
    job.editFlow('Help.', { credential: { name: 'bank', type: 'bearer' } });
    expect((await job.run()).stderr).toMatch(/no credential named "bank".*1 failed, 4 not run/s);
  });

  test('an MCP server that refuses three rows running', async () => {
    const server = await startModelServer(() => status(401));
    onTestFinished(() => server.close());
    const mcp = { id: 'mcp', kind: 'mcp', config: { url: `${server.baseURL}/responses` } };
    const flow = chainOf([input({ name: 'id' }), agent(['mcp']), mcp]);
    const table = saveFile('id\na\nb\nc\nd\ne');
    const { stderr } = await tabloom(['run', saveFlows(flow), '--demo', '--rows', table, '--concurrency', '1']);
    expect(stderr).toMatch(/refused access.*3 failed, 2 not run/s);
  });

  test.each([401, 403])(
    'a server that gives three rows running %i, which does not hold up the next try',
    async (code) => {
      const job = await setUp({ pays: true });
      job.replies.bank = { a: status(code), b: status(code), c: status(code) };
      expect((await job.run()).stderr).toContain('3 failed, 2 not run');
      expect((await job.run('--resume')).stderr).toContain('2 succeeded, 3 failed');
    },
  );
});

describe('output that is lost', () => {
  test('a closed standard output stops the spending', async () => {
    const job = await setUp();
    const command = startCommand(job.args, job.env);
    command.child.stdout.destroy();
    expect([(await command.ended).code, job.asked()]).toEqual([1, '']);
  });

  test('a closed standard error loses nothing', async () => {
    const job = await setUp();
    job.replies.model.b = status(400);
    const command = startCommand(job.args, job.env);
    command.child.stderr.destroy();
    expect(await command.ended).toMatchObject({ code: 1, stdout: expect.stringContaining('e,re e,') });
  });

  test.skipIf(process.platform === 'win32')('a short write is an error, and costs no row twice', async () => {
    const job = await setUp();
    writeFileSync(job.table, `id,wide\na,\nb,${'x'.repeat(50_000)}`);
    const shell = ['-c', `ulimit -f 16; exec "$@" > '${scratch()}'`, 'sh', process.execPath, script, ...job.args];
    await expect(promisify(execFile)('/bin/sh', shell, { env: job.env })).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Not all of the result'),
    });
    expect(await job.run('--resume')).toMatchObject({ code: 0, stdout: expect.stringContaining('x,re b,') });
    expect(job.asked()).toBe('ab');
  });
});

test('finished rows can be printed again or run again, and their file is private and goes after a week', async () => {
  const job = await setUp({ ids: 'ab' });
  await job.run();
  expect(await job.run('--resume')).toMatchObject({ code: 0, stdout: whole('ab') });
  await job.run();
  expect(job.asked()).toBe('abab');
  const [journal, ...others] = job.stateFiles();
  expect([others, statSync(journal).mode & 0o077]).toEqual([[], 0]);
  expect(readFileSync(journal, 'utf8')).not.toContain('sk-test');
  utimesSync(journal, 0, 0);
  await job.run('--input', 'note=other');
  expect(job.stateFiles()).not.toContain(journal);
});

test('progress goes to the temporary folder where the usual one cannot be written', async () => {
  const job = await setUp({ ids: 'a' });
  const env = { ...job.env, XDG_STATE_HOME: saveFile('a file'), TMPDIR: scratch() };
  await tabloom(job.args, env);
  expect(await tabloom([...job.args, '--resume'], env)).toMatchObject({ code: 0, stdout: whole('a') });
  expect(job.asked()).toBe('a');
});

test('a failed row that is resumed counts once in the store', async () => {
  const { replies, args, run } = await setUp({ ids: 'abc' });
  const flow = chainOf([
    input({ name: 'id' }),
    state('get', 'get', 'flow', { key: 'n' }),
    state('set', 'set', 'flow', { key: 'n', value: '{{(get.value ?? 0) + 1}}' }),
    agent([], { model: 'own' }, { inputs: { prompt: '{{in.id}}' } }),
    state('total', 'get', 'flow', { key: 'n' }),
    output({ place: '{{set.value}}', total: '{{total.value}}' }),
  ]);
  writeFileSync(args[1]!, JSON.stringify(fileOf(flow)));
  const store = ['--store', scratch()];
  replies.model.b = status(400, {});
  expect((await run(...store)).stderr).toContain('2 succeeded, 1 failed');
  delete replies.model.b;
  expect((await run(...store, '--resume')).stdout).toContain('b,2,3,');
});
