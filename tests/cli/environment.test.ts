import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadFlow, runFlow } from '../../src/index.ts';
import { saveFile, saveFlows, scratch, startCommand, tabloom } from '../support/command.ts';
import { chainOf, fileOf, input, output } from '../support/flows.ts';
import { says, startModelServer, status, type Script } from '../support/model-server.ts';

async function serve(script: Script = () => says('Fine.')) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  const got = () => server.requests.map(({ body, headers }) => [body.model, headers.authorization]);
  return { ...server, got, origin: new URL(server.baseURL).origin };
}

const llm = (id: string, config: object) => ({ id, kind: 'llm', inputs: { prompt: 'Hi' }, config });

describe('models', () => {
  const rivals = saveFlows(chainOf([llm('a', { connection: 'Left one' }), llm('b', { connection: 'right' })]));

  test('OPENAI_MODEL serves only the nodes that name none', async () => {
    const server = await serve();
    const flow = saveFlows(chainOf([llm('a', { model: 'own' }), llm('b', { connection: 'Any' })]));
    await tabloom(['run', flow], { OPENAI_BASE_URL: server.baseURL, OPENAI_MODEL: 'usual' });
    expect(server.requests.map(({ body }) => body.model)).toEqual(['own', 'usual']);
  });

  test('a named connection has its own server, model and key, and never gets the usual key', async () => {
    const [left, right] = [await serve(), await serve()];
    await tabloom(['run', rivals], {
      OPENAI_API_KEY: 'sk-usual-0123456789',
      OPENAI_BASE_URL: left.baseURL,
      TABLOOM_CONNECTION_LEFT_ONE_MODEL: 'small',
      TABLOOM_CONNECTION_RIGHT_BASE_URL: right.baseURL,
      TABLOOM_CONNECTION_RIGHT_MODEL: 'large',
    });
    expect([left.got(), right.got()]).toEqual([[['small', 'Bearer sk-usual-0123456789']], [['large', undefined]]]);
  });

  test('a variable that the flow does not read is named, without its value', async () => {
    const { stderr } = await tabloom(['run', rivals, '--demo'], {
      TABLOOM_CONNECTION_LEFT_ONE_MODEL: 'small',
      TABLOOM_CONNECTION_RIGHT_APIKEY: 'sk-hidden',
      TABLOOM_CREDENTIAL_SHOP: 'sk-hidden',
    });
    expect(stderr).toMatch(/not read TABLOOM_CONNECTION_RIGHT_APIKEY\. It reads .*TABLOOM_CONNECTION_RIGHT_API_KEY/);
    expect(stderr).toContain('not read TABLOOM_CREDENTIAL_SHOP.');
    expect(stderr).not.toContain('sk-hidden');
  });

  test('two connections run on one only with --model, which says whom it overrides', async () => {
    const server = await serve();
    const env = { OPENAI_BASE_URL: server.baseURL, OPENAI_MODEL: 'usual' };
    const refused = await tabloom(['run', rivals], env);
    expect([refused.code, server.got()]).toEqual([2, []]);
    expect(refused.stderr).toContain('TABLOOM_CONNECTION_LEFT_ONE_BASE_URL');
    expect(refused.stderr).not.toContain('--model');
    expect((await tabloom(['run', rivals, '--model', 'one'], env)).stderr).toMatch(/one answers for "a".*"b"/);
    expect(server.requests.map(({ body }) => body.model)).toEqual(['one', 'one']);
  });

  test("extra fields go to their own connection's server", async () => {
    const [left, right] = [await serve(), await serve()];
    const env = {
      OPENAI_BASE_URL: left.baseURL,
      OPENAI_MODEL: 'usual',
      OPENAI_BODY: '{"top_p": 0.5}',
      TABLOOM_CONNECTION_RIGHT_BASE_URL: right.baseURL,
      TABLOOM_CONNECTION_RIGHT_BODY: '{"seed": 7}',
    };
    expect((await tabloom(['run', rivals], { ...env, OPENAI_BODY: '{top_p: 0.5}' })).stderr).toContain(
      'OPENAI_BODY is not',
    );
    await tabloom(['run', rivals], env);
    const got = [...left.requests, ...right.requests].map(({ body }) => [body.top_p, body.seed]);
    expect(got).toEqual([
      [0.5, undefined],
      [undefined, 7],
    ]);
  });

  test('a key without its address is refused', async () => {
    const server = await serve();
    const env = { OPENAI_BASE_URL: server.baseURL, TABLOOM_CONNECTION_RIGHT_API_KEY: 'sk-right-0123456789' };
    expect(await tabloom(['run', rivals], env)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Set TABLOOM_CONNECTION_RIGHT_BASE_URL'),
    });
  });
});

describe('secrets', () => {
  const fetching = (config: object) => chainOf([{ id: 'get', kind: 'http', config }, output({ got: '{{get.body}}' })]);

  test('a credential that is placed in a request comes from the environment', async () => {
    const server = await serve(() => status(200, {}));
    const url = `${server.baseURL}/responses`;
    const flow = saveFlows(fetching({ method: 'POST', url, body: { secret: '{{credentials["shop-api"]}}' } }));
    const env = { TABLOOM_CREDENTIAL_SHOP_API: 'a "b" c', TABLOOM_CREDENTIAL_SHOP_API_ORIGIN: server.origin };
    await tabloom(['run', flow], env);
    expect(server.requests.map(({ body }) => body)).toEqual([{ secret: 'a "b" c' }]);
  });

  test('several go in one request, and an origin without its scheme is refused', async () => {
    const server = await serve(() => status(200, {}));
    const headers = { 'X-Shop': '{{credentials.shop}}' };
    const flow = saveFlows(fetching({ url: `${server.baseURL}/responses`, headers, credential: { name: 'user' } }));
    const env = {
      TABLOOM_CREDENTIAL_SHOP: 'shop-123456',
      TABLOOM_CREDENTIAL_SHOP_ORIGIN: server.origin,
      TABLOOM_CREDENTIAL_USER: 'user-123456',
      TABLOOM_CREDENTIAL_USER_ORIGIN: server.origin,
    };
    await tabloom(['run', flow], env);
    const bare = { ...env, TABLOOM_CREDENTIAL_USER_ORIGIN: new URL(server.origin).host };
    expect((await tabloom(['run', flow], bare)).stderr).toContain('USER_ORIGIN needs origins that start with');
    expect(server.requests.map(({ headers }) => headers)).toMatchObject([
      { authorization: 'Bearer user-123456', 'x-shop': 'shop-123456' },
    ]);
  });

  test('keys and credentials leave the data of other servers alone', async () => {
    const got = { repo: 'ollama/ollama', tag: 'latest', stars: 1234 };
    const server = await serve(() => status(200, got));
    const flow = fetching({ url: `${server.baseURL}/responses` });
    const recording = scratch();
    const env = { OPENAI_BASE_URL: server.baseURL, OPENAI_API_KEY: 'ollama' };
    for (const flag of ['--record', '--replay'])
      expect(JSON.parse((await tabloom(['run', saveFlows(flow), flag, recording], env)).stdout)).toEqual({ got });
    const result = await runFlow(loadFlow(fileOf(flow)), {
      connection: { baseURL: server.baseURL, apiKey: 'test' },
      credentials: { pin: { value: '1234', origins: ['https://shop.test'] } },
    });
    expect(result.output).toEqual({ got });
  });

  test('--record replaces what looks like one, says where, and still replays', async () => {
    const token = 'f3Kq9ZxW1bLm7TnR4vYc8Hs2';
    const server = await serve(({ body }) => status(200, body.password ? { access_token: token } : { name: 'Ada' }));
    const url = `${server.baseURL}/responses`;
    const flow = saveFlows(
      chainOf([
        input({ name: 'password' }),
        { id: 'login', kind: 'http', config: { method: 'POST', url, body: { password: '{{in.password}}' } } },
        { id: 'me', kind: 'http', config: { url, headers: { Authorization: 'Bearer {{login.body.access_token}}' } } },
        output({ name: '{{me.body.name}}' }),
      ]),
    );
    const recording = scratch();
    for (const given of [
      ['--input', 'password=Tr0ub4dor&3'],
      ['--rows', saveFile('password\nTr0ub4dor&3\nc0rrect-h0rse')],
    ]) {
      const live = await tabloom(['run', flow, ...given, '--record', recording]);
      expect(live.stderr).toMatch(/--keep-secrets.*password, in the inputs.*access_token, in run\/login/s);
      expect(server.requests.at(-1)!.headers.authorization).toBe(`Bearer ${token}`);
      expect(readFileSync(recording, 'utf8')).not.toMatch(new RegExp(`${token}|Tr0ub4dor`));
      const replay = await tabloom(['run', flow, ...given, '--replay', recording]);
      expect(replay).toMatchObject({ code: 0, stdout: live.stdout });
    }
    await tabloom(['run', flow, '--input', 'password=x', '--record', recording, '--keep-secrets']);
    expect(readFileSync(recording, 'utf8')).toContain(token);
  });
});

test('the recording of a failed run goes beside an earlier one, and a refused command makes none', async () => {
  const flow = saveFlows(chainOf([input({ name: 'n', type: 'number' }), output({ n: '{{in.n}}' })]));
  const recording = scratch();
  await tabloom(['run', flow, '--rows', scratch(), '--record', recording]);
  expect(existsSync(recording)).toBe(false);
  await tabloom(['run', flow, '--input', 'n=1', '--record', recording]);
  await tabloom(['run', flow, '--input', 'n=many', '--record', recording]);
  const inputsIn = (path: string) => JSON.parse(readFileSync(path, 'utf8')).runs[0].inputs;
  expect([inputsIn(recording), inputsIn(`${recording}.failed`)]).toEqual([{ n: '1' }, { n: 'many' }]);
});

test('--input NAME= is empty text, and absent for other types', async () => {
  const fields = input({ name: 'audience', default: 'all' }, { name: 'n', type: 'number', default: 3 });
  const flow = saveFlows(chainOf([fields, output({ audience: '{{in.audience}}', n: '{{in.n}}' })]));
  const blanks = ['--input', 'audience=', '--input', 'n='];
  const outputs = async (...flags: string[]) =>
    (await tabloom(['run', flow, '--json', ...flags])).lines().map((line) => line.output);
  expect(await outputs(...blanks)).toEqual([{ audience: '', n: 3 }]);
  expect(await outputs('--rows', saveFile('audience,n\n,1'))).toEqual([{ audience: 'all', n: 1 }]);
  expect(await outputs('--rows', saveFile('audience,n\n,1'), ...blanks)).toEqual([{ audience: '', n: 1 }]);
  expect(await outputs('--rows', saveFile('{"audience":""}'))).toEqual([{ audience: '', n: 3 }]);
});

describe('an input arrives as it was given, or is refused:', () => {
  const big = '1234567890123456789';
  async function setUp() {
    const received: string[] = [];
    const server = createServer(async (request, response) => {
      received.push(await text(request));
      response.end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const flow = chainOf([
      input({ name: 't' }, { name: 'n', type: 'number' }, { name: 'o', type: 'object' }),
      { id: 'post', kind: 'http', config: { method: 'POST', url, body: ['{{in.t}}', '{{in.n}}', '{{in.o}}'] } },
      output({ n: '{{in.n}}' }),
    ]);
    const run = (...flags: string[]) => tabloom(['run', saveFlows(flow), ...flags]);
    return { received, run, call: (inputs: any) => runFlow(loadFlow(fileOf(flow)), { inputs }) };
  }

  test('an integer too large for a double', async () => {
    const { received, run, call } = await setUp();
    expect((await run('--input', `n=${big}`)).stdout).toBe(`${big}\n`);
    for (const table of [`n\n${big}`, `{"n":${big}}`])
      expect((await run('--rows', saveFile(table))).stdout).toContain(`${big},${big},`);
    expect((await call({ n: BigInt(big) })).output).toEqual({ n: big });
    expect(received).toEqual(Array(4).fill(`[null,${big},null]`));
  });

  test('what JSON would respell or lose', async () => {
    const { received, run, call } = await setUp();
    await run('--rows', saveFile('{"t":1.10,"n":1.10}'));
    await call({ t: new Date(0), n: 5n, o: { gone: undefined } });
    expect((await run('--rows', saveFile('{"t":"a"}\n{"o":{"a":1e999}}'))).stderr).toMatch(/Line 2.*o\.a is Infinity/);
    expect((await run('--input', 'o={"a":1e999}')).stderr).toContain('o.a is Infinity');
    await expect(call({ o: { list: [1, NaN] } })).rejects.toThrow('inputs.o.list[1] is NaN');
    await expect(call({ t: new Date('soon') })).rejects.toThrow('inputs.t is Invalid Date');
    await expect(call({ o: new Map([['a', 1]]) })).rejects.toThrow('inputs.o is Map');
    expect(received).toEqual(['["1.10",1.1,null]', '["1970-01-01T00:00:00.000Z",5,{}]']);
  });

  test('flags that would be passed over', async () => {
    const { received, run } = await setUp();
    expect((await run('--message', 'a', '--input', 't=b')).stderr).toContain('both give the field "t"');
    expect((await run('--model', '')).stderr).toContain('--model needs a value');
    expect(received).toEqual([]);
  });

  test('a table in Windows-1252', async () => {
    const { received, run } = await setUp();
    await run('--rows', saveFile(Buffer.from('t\n\x805', 'latin1')), '--encoding', 'windows-1252');
    expect(received).toEqual(['["€5",null,null]']);
  });
});

test('a knowledge base that is not in the file is a problem before the run', async () => {
  const flow = chainOf([{ id: 'find', kind: 'knowledge', inputs: { query: 'x' }, config: { knowledgeBaseId: 'faq' } }]);
  for (const command of ['check', 'run'])
    expect(await tabloom([command, saveFlows(flow)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"faq", which is not in this file'),
    });
  expect(() => loadFlow(fileOf(flow))).toThrow('not in this file');
  expect(() => loadFlow({ ...fileOf(flow), knowledge: [{ id: 'faq', name: 'FAQ', files: [] }] })).not.toThrow();
});

test('the page’s server outlives odd requests, and answers only to its own names', async () => {
  const { child, seen } = startCommand(['--port', '0']);
  onTestFinished(() => void child.kill());
  const [url] = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+/.exec(seen.stdout), 20_000);
  const statusOf = (headers: Record<string, string>, path = '/') =>
    new Promise((resolve, reject) =>
      get(url, { path, headers }, (response) => resolve(response.resume().statusCode)).on('error', reject),
    );
  expect(await statusOf({ range: 'bytes=10-5' })).toBe(200);
  for (const path of ['/%', '/%00', `/${'a'.repeat(5000)}`, '/index.html/x'])
    expect(await statusOf({}, path)).toBe(404);
  expect(await statusOf({ host: 'localhost.shop.test' })).toBe(403);
  expect(await statusOf({ host: 'localhost:8080' })).toBe(200);
});
