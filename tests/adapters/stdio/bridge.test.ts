import { homedir } from 'node:os';
import { expect, test, vi } from 'vitest';
import { createNodeHost } from '../../../src/adapters/host/node-host.ts';
import { askLocalServer } from '../../../src/adapters/stdio/bridge.ts';
import { readMcpFile } from '../../../src/cli/mcp-file.ts';
import { isUnsent } from '../../../src/core/engine/host.ts';
import { toFailure } from '../../../src/core/failure.ts';
import { saveFile } from '../../support/command.ts';
import { everything, unruly } from '../../support/mcp/local-servers.ts';

vi.spyOn(process.stderr, 'write').mockReturnValue(true);

function callOn(entry: any, name: string, more: object = {}, context: object = {}) {
  const host = createNodeHost({ flows: [] } as any, { mcpServers: { s: entry } });
  const request = { server: 's', url: 'stdio:s', timeoutMs: 20_000, name, arguments: {}, ...more };
  return host.mcpCall(request, { signal: new AbortController().signal, span: '', report() {}, ...context });
}
const failureOf = (call: Promise<unknown>) => call.then(() => expect.unreachable(), toFailure);

test('calls from separate Hosts share the reference server, and each gets its own answer', async () => {
  const sums = await Promise.all([1, 2, 3].map((a) => callOn(everything, 'get-sum', { arguments: { a, b: 10 } })));
  expect(sums).toEqual([11, 12, 13].map((sum) => expect.stringContaining(`is ${sum}`)));
}, 30_000);

test('a crash shows the exit code and the last words without the key, and the next call starts it again', async () => {
  const entry = { ...unruly, env: { API_TOKEN: 'tok-8c41d09be7aa' } };
  const first = await callOn(entry, 'pid');
  expect(await callOn(entry, 'pid')).toBe(first);
  const failure = await failureOf(callOn(entry, 'crash'));
  expect(failure.message).toMatch(/"s" ended[^]*Cannot sign in with \[redacted][^]*code 3/);
  expect(failure.message).not.toContain('banner');
  expect(isUnsent(failure)).toBe(false);
  expect(await callOn(entry, 'pid')).not.toBe(first);
});

test.each([
  [{ command: '/no/such/program' }, /did not start[^]*"\/no\/such\/program" was not found/],
  [{ ...unruly, args: ['-e', 'console.error("No licence"); process.exit(7)'] }, /No licence\nIt exited with code 7/],
  [{ url: 'https://tools.test/mcp' }, /an address, not a program/],
  [{ ...unruly, args: 'one' }, /wrong "args"/],
  [{ ...unruly, env: { KEY: '${env:NOT_SET_HERE}' } }, /reads \$\{env:NOT_SET_HERE}/],
])('a server that cannot start says why: %j', async (entry, message) => {
  const failure = await failureOf(callOn(entry, 'pid'));
  expect(failure.message).toMatch(message);
  expect(isUnsent(failure)).toBe(true);
});

test('a file is read as editors write it, and a server gets no variable that it was not given', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-mine').stubEnv('SHOP', 'north');
  const entry = {
    command: `"${unruly.command}" "${unruly.args[0]}"`,
    args: ['~/notes', 'https://a.test/*b*/', 8],
    env: { A: '${env:SHOP}', B: '${NOT_SET_HERE:-usual}' },
    envFile: saveFile('C=from a file'),
    autoApprove: [],
  };
  const text = `\ufeff{ // mine\n"mcpServers": { "s": ${JSON.stringify(entry)}, "off": { "disabled": true }, } }`;
  const servers = readMcpFile(saveFile(text));
  expect(Object.keys(servers)).toEqual(['s']);
  const { args, env } = JSON.parse((await callOn(servers.s, 'setup')) as string);
  expect(args).toEqual([`${homedir()}/notes`, 'https://a.test/*b*/', '8']);
  expect(env).toMatchObject({ A: 'north', B: 'usual', C: 'from a file' });
  expect(env).not.toHaveProperty('OPENAI_API_KEY');
});

test('a long integer arrives whole, and a call that times out is cancelled on the server', async () => {
  const big = { arguments: { id: '12345678901234567891' }, integers: [['id']] };
  expect(await callOn(unruly, 'raw', big)).toContain('"id":12345678901234567891');
  expect((await failureOf(callOn(unruly, 'hang', { timeoutMs: 500 }))).message).toContain('stdio:s did not finish');
  await expect.poll(() => callOn(unruly, 'cancelled')).toBe('1');
});

test('a question reaches only the call that asked it', async () => {
  const post = (message: object) =>
    askLocalServer({ q: unruly }, 'q', { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', ...message }) });
  const call = (name: string) => post({ id: 1, method: 'tools/call', params: { name } });
  const [slow, asking] = await Promise.all([call('slow'), call('ask')]);
  expect(await slow.text()).not.toContain('Colour?');
  const reader = asking.body!.getReader();
  const next = async () => JSON.parse(new TextDecoder().decode((await reader.read()).value).split('data: ')[1]);
  const question = await next();
  expect(question.params.message).toBe('Colour?');
  await post({ id: question.id, result: { action: 'decline' } });
  expect(await next()).toMatchObject({ id: 1, result: { content: [{ text: 'decline' }] } });

  const both = await Promise.all([call('ask'), call('ask')]);
  expect(await Promise.race(both.map((response) => response.text()))).toContain('cannot be told apart');
});

test('what a server was given in secret is in none of its results and errors, and its settings are left alone', async () => {
  vi.stubEnv('SHOP_TOKEN', 'from-my-shell');
  const env = {
    API_TOKEN: 'zebra "crossing"',
    PIN: 73519,
    GITHUB_PAT: 'personal-one',
    DB_PASSWORD: 'setup',
    DATABASE_URL: 'postgres://me:hunter2hunter2@db/shop',
    SQL: 'Server=db;Password=opensesame',
    HEADERS: '{"Authorization":"Bearer notion12345"}',
    SHOP: '${env:SHOP_TOKEN}',
    SECRET_KEY_BASE: 'rails-base',
    TOKEN_URL: 'https://id.test/oauth',
    USE_AUTH: true,
    GOOGLE_APPLICATION_CREDENTIALS: process.execPath,
    PROJECT_ID: '8c41d09be7aa8c41d09be7aa',
  };
  const entry = { ...unruly, args: [...unruly.args, '--token=in-a-flag', '--api-key', 'after-a-flag', 'notes'], env };
  const report = vi.fn();
  const seen = (await callOn(entry, 'setup', {}, { report })) as string;
  expect(seen).not.toMatch(/zebra|rails|73519|personal|setup|hunter2|opensesame|notion|my-shell|a-flag|withheld/);
  expect(JSON.parse(seen)).toMatchObject({
    args: ['--token=[redacted]', '--api-key', '[redacted]', 'notes'],
    env: {
      USE_AUTH: 'true',
      TOKEN_URL: env.TOKEN_URL,
      GOOGLE_APPLICATION_CREDENTIALS: process.execPath,
      PROJECT_ID: env.PROJECT_ID,
    },
  });
  // A run refuses to send on a mark that stands for a secret, and only such a mark.
  expect(report).not.toHaveBeenCalled();
  await callOn(entry, 'raw', { arguments: { word: '[redacted]' } }, { report });
  expect(report).toHaveBeenCalledWith({ type: 'verbatim' });

  expect((await failureOf(callOn(entry, 'refuse'))).message).toMatch(/Bad key \[redacted]$/);
  const add = vi.fn(async (_file: Blob) => ({}));
  const leaked = await callOn(entry, 'leak', {}, { files: { add } });
  expect(leaked).toMatchObject({ result: { data: { '[redacted]': '[redacted]', rows: 12 } } });
  expect(await add.mock.calls[0]![0].text()).toBe('key=[redacted];');
  const host = createNodeHost({ flows: [] } as any, { mcpServers: { s: entry } });
  const context = { signal: new AbortController().signal, span: '', report() {} };
  const tools = await host.mcpTools({ server: 's', url: 'stdio:s', timeoutMs: 20_000 }, context);
  expect(tools.map(({ name }) => name)).toContain('setup');
});

test('a question that its server gives up on is withdrawn from its caller', async () => {
  const post = (name: string) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } });
    return askLocalServer({ w: unruly }, 'w', { method: 'POST', body });
  };
  const reader = (await post('impatient')).body!.getReader();
  const next = async () => JSON.parse(new TextDecoder().decode((await reader.read()).value).split('data: ')[1]);
  const { id } = await next();
  await post('giveUp');
  expect(await next()).toMatchObject({ method: 'notifications/cancelled', params: { requestId: id } });
  await reader.cancel();
});
