import { expect, onTestFinished, test, vi } from 'vitest';
import { saveFile, saveFlows, scratch, startCommand, tabloom } from '../support/command.ts';
import { agent, chainOf, code, input, output, subflowOf } from '../support/flows.ts';
import { says, stall, startModelServer, type Script } from '../support/model-server.ts';

const waiter = saveFlows(
  chainOf([
    input({ name: 'id', type: 'text', required: true }, { name: 'ms', type: 'number', required: true }),
    code(
      'wait',
      'if (inputs.ms < 0) throw new Error("Negative"); await new Promise((wake) => setTimeout(wake, inputs.ms))',
      {
        inputs: { ms: '{{in.ms}}' },
      },
    ),
    output({ echo: '{{in.id}}' }),
  ]),
);
const csv = (text: string | Uint8Array) => saveFile(text, 'rows.csv');

const chat = saveFlows(
  chainOf([
    { id: 'chat', kind: 'chat-trigger' },
    agent([], { model: 'own' }, { inputs: { prompt: '{{chat.message}}' } }),
    { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } },
  ]),
);

async function model(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return { ...server, env: { OPENAI_BASE_URL: server.baseURL } };
}

test('rows come out as CSV in their order, past a failed one, with no formula', async () => {
  const run = await tabloom([
    'run',
    waiter,
    '--rows',
    csv('ID,ms,note\n00123,200,slow\nb,-1,\nc,soon,\n=1+1,0,fast\n'),
  ]);
  expect(run.stdout.split('\r\n')).toEqual([
    '\uFEFFID,ms,note,echo,error',
    '00123,200,slow,00123,',
    expect.stringMatching(/^b,-1,,,.*Negative/),
    expect.stringMatching(/^c,soon,,,"Row 4, column ""ms""/),
    `"'=1+1",0,fast,"'=1+1",`,
    '',
  ]);
  expect([run.code, run.stderr]).toEqual([1, expect.stringContaining('2 succeeded, 2 failed')]);
});

test('--json prints a line for each row, and --input fills what the table lacks', async () => {
  const run = await tabloom(['run', waiter, '--rows', csv('id,note\na,\n,no id\nb,\n'), '--input', 'ms=0', '--json']);
  expect(run.lines().map(({ status, output }) => [status, output.echo])).toEqual([
    ['succeeded', 'a'],
    ['failed', undefined],
    ['succeeded', 'b'],
  ]);
});

test('a table that is not UTF-8 needs --encoding', async () => {
  const table = csv(
    Buffer.concat([Buffer.from('id,ms\n'), Buffer.from([0xd6, 0xd0, 0xce, 0xc4]), Buffer.from(',0\n')]),
  );
  expect(await tabloom(['run', waiter, '--rows', table])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('--encoding'),
  });
  expect(await tabloom(['run', waiter, '--rows', table, '--encoding', 'gb18030'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('中文,0,中文,'),
  });
});

test('a missing column is refused before any row runs', async () => {
  expect(await tabloom(['run', waiter, '--rows', csv('id\na\n')])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('no column for "ms"'),
  });
});

test('recorded rows replay in any order', async () => {
  const server = await model(({ body }) => says(`Re: ${body.messages[0].content}`));
  const recording = scratch();
  await tabloom(['run', chat, '--rows', csv('message\nOne\nTwo\n'), '--record', recording], server.env);
  const run = await tabloom(['run', chat, '--rows', csv('message\nTwo\nNew\nOne\n'), '--replay', recording, '--json']);
  expect(run.lines().map(({ output, status }) => output.text ?? status)).toEqual(['Re: Two', 'failed', 'Re: One']);
});

test('Ctrl+C keeps the finished rows, and starts no more', async () => {
  const server = await model([says('Done.'), stall()]);
  const command = startCommand(
    ['run', chat, '--rows', csv('message\na\nb\nc\n'), '--concurrency', '1', '--json'],
    server.env,
  );
  await vi.waitUntil(() => server.requests.length === 2, 20_000);
  command.child.kill('SIGINT');
  const run = await command.ended;
  expect([run.code, ...run.lines().map(({ status }) => status)]).toEqual([130, 'succeeded', 'cancelled', 'cancelled']);
  expect(server.requests).toHaveLength(2);
});

test('an ambiguous number or date names the flag that settles it', async () => {
  const fields = input({ name: 'sum', type: 'number' }, { name: 'day', type: 'datetime' });
  const flow = saveFlows(chainOf([fields, output({ sum: '{{in.sum}}', day: '{{in.day}}' })]));
  const args = ['run', flow, '--json', '--rows', csv('sum;day\n1,234;2027-01-31\n5;01/02/2027\n')];
  expect((await tabloom(args)).stderr).toMatch(/Row 2, column "sum".*--decimal-mark comma.*--date-order day-first/s);
  const run = await tabloom([...args, '--decimal-mark', 'comma', '--date-order', 'day-first']);
  expect(run.lines().map(({ output }) => output)).toEqual([
    { sum: 1.234, day: '2027-01-31' },
    { sum: 5, day: '2027-02-01' },
  ]);
  expect(await tabloom([...args, '--date-order', 'dmy'])).toMatchObject({ code: 2, stdout: '' });
});

test('results are exported as a workbook, which runs as a table in turn', async () => {
  const fields = input({ name: 'id' }, { name: 'note', required: false });
  const flow = saveFlows(chainOf([fields, output({ echo: '={{in.id}}' })]));
  const book = `${csv('')}.xlsx`;
  const first = await tabloom(['run', flow, '--rows', csv('id\n00123\n'), '--export', book]);
  expect(first.stderr).toContain('No column fills "note"');
  const second = await tabloom(['run', flow, '--json', '--rows', book, '--sheet', 'Results']);
  expect(second.lines()).toMatchObject([{ output: { echo: '=00123' } }]);
  expect(await tabloom(['run', flow, '--rows', book, '--export', book])).toMatchObject({ code: 2, stdout: '' });
});

test('a row warns of a subflow that was not waited for and failed', async () => {
  const mail = subflowOf('mail', [], [code('send', 'throw new Error("Bounced")')], {});
  const call = { id: 'call', kind: 'subflow', config: { subflowId: 'mail', wait: false } };
  const flow = saveFlows(chainOf([input({ name: 'id' }), call]), mail);
  const { stderr } = await tabloom(['run', flow, '--rows', csv('id\na\n')]);
  expect(stderr).toMatch(/Warning: Row 2: The subflow "mail" was not waited for, and failed.*Bounced/);
});

test('--column reads a field from a column of another name, and refuses a name that is not there', async () => {
  const run = (...flags: string[]) => tabloom(['run', waiter, '--rows', csv('十月\n编号,ms\nA7,0\n'), ...flags]);
  const refusal = (text: string) => ({ code: 2, stderr: expect.stringContaining(text) });
  const [mapped, ...refused] = await Promise.all([
    run('--column', 'id=编号'),
    run(),
    run('--column', 'id=编号', '--column', 'ms=时间'),
    run('--column', '编号=id'),
  ]);
  expect(mapped).toMatchObject({ code: 0, stdout: expect.stringMatching(/编号,ms,echo,error\s+A7,0,A7,/) });
  expect(refused).toMatchObject([
    refusal('pass --column FIELD=NAME'),
    refusal('no column "时间" to read "ms" from'),
    refusal('The fields are: id, ms.'),
  ]);
});
