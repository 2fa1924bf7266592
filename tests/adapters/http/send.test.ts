import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isUnsent } from '../../../src/core/engine/host.ts';
import { sendHttp } from '../../../src/adapters/http/send.ts';
import { limits } from '../../../src/core/limits.ts';
import { contextWith, failureOf, networkWith, serve } from './loopback.ts';

const send = (request, network = networkWith(), signal?: AbortSignal) =>
  sendHttp(network, { method: 'GET', headers: {}, timeoutMs: 20_000, ...request }, contextWith(signal));

describe('requests', () => {
  test('arrive as written', async () => {
    const { origin, requests } = await serve();
    const body = JSON.stringify({ text: '"引号"\n' });
    await send({ method: 'post', url: `${origin}/a%2Fb?flag&q=a%20b`, headers: { 'X-A': '1' }, body });
    expect(requests).toMatchObject([{ method: 'POST', url: '/a%2Fb?flag&q=a%20b', headers: { 'x-a': '1' }, body }]);
  });

  test('a relative URL resolves against the base', async () => {
    const { origin, requests } = await serve();
    await send({ url: 'samples/a.json' }, networkWith({ base: new URL(`${origin}/app/index.html`) }));
    expect(requests[0].url).toBe('/app/samples/a.json');
  });

  test('only relative URLs under a file base are served', async () => {
    const fetch = vi.fn(async (url) => new Response(String(url)));
    const network = networkWith({ fetch });
    expect((await send({ url: 'samples/a.txt' }, network)).body).toBe('file:///package/public/samples/a.txt');
    for (const url of ['../a', '%2e%2e/a', '/a', '//b/a', '../public2/a', 'file:///package/public/a', 'data:,a', '']) {
      expect(await failureOf(send({ url }, network))).toMatchObject({ code: 'network.badUrl' });
    }
    expect(fetch).toHaveBeenCalledOnce();
  });

  test('a header or body that cannot be sent is named', async () => {
    const { origin: url, requests } = await serve();
    for (const value of ['中文', 'a\r\nB: c']) {
      expect((await failureOf(send({ url, headers: { 'X-A': value } }))).message).toContain('"X-A" cannot be sent');
    }
    expect((await failureOf(send({ url, body: 'a' }))).code).toBe('network.bodyNotAllowed');
    expect(requests).toEqual([]);
  });

  test("the user's relay stands in for its origin", async () => {
    const [api, relay] = [await serve(), await serve()];
    const network = networkWith({ relay: (origin) => (origin === api.origin ? `${relay.origin}/api/` : undefined) });
    await send({ url: `${api.origin}/v1?flag` }, network);
    expect([api.requests, relay.requests]).toMatchObject([[], [{ url: '/api/v1?flag' }]]);
  });
});

test.each([
  ['empty', 'application/json', '', null],
  ['a long integer', 'application/json', '{"id":7615917337495251231}', { id: '7615917337495251231' }],
  ['JSON after a byte-order mark', 'application/problem+json', '\ufeff{"a":1}', { a: 1 }],
  ['JSON labelled as text', 'text/plain', '[1]', [1]],
  ['digits as text', 'text/plain', '42', '42'],
  ['broken JSON', 'application/json', '{"a"', '{"a"'],
  ['GBK', 'text/plain; charset=GBK', Buffer.from('d6d0cec4', 'hex'), '中文'],
  ['binary', 'image/png', Buffer.from('89504e47', 'hex'), { type: 'file', mediaType: 'image/png', size: 4 }],
])('a body that is %s', async (_name, type, bytes, body) => {
  const { origin } = await serve((_seen, response) => response.writeHead(404, { 'content-type': type }).end(bytes));
  expect(await send({ url: origin })).toMatchObject({ status: 404, headers: { 'content-type': type }, body });
});

describe('credentials', () => {
  const secret = 'ann:p@ss/word+1';

  test.each([
    [{ type: 'bearer' }, { headers: { authorization: `Bearer ${secret}` } }],
    [{ type: 'basic' }, { headers: { authorization: `Basic ${btoa(secret)}` } }],
    [{ type: 'header', key: 'X-Key' }, { headers: { 'x-key': secret } }],
    [{ type: 'query', key: 'k' }, { url: `/?flag&k=${encodeURIComponent(secret)}` }],
  ])('%o is sent, and its echo is redacted', async (credential, sent) => {
    const { origin, requests } = await serve();
    const request = { url: `${origin}/?k=old&flag`, credential: { name: 'key', ...credential } };
    const echo = JSON.stringify(await send(request, networkWith({ secret, origin })));
    expect(requests).toMatchObject([sent]);
    expect(echo).toContain('[redacted]');
    expect(echo).not.toMatch(/word|YW5u/);
  });

  test('a key alone is a user with no password, and a missing one names its variable', async () => {
    const { origin, requests } = await serve();
    const request = { url: origin, credential: { name: 'key', type: 'basic' } };
    const echo = JSON.stringify(await send(request, networkWith({ secret: 'sk_test_12345678', origin })));
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa('sk_test_12345678:')}`);
    expect(echo).toContain('Basic [redacted]');
    expect((await failureOf(send(request))).message).toContain('TABLOOM_CREDENTIAL_KEY_ORIGIN');
  });

  test('go to no other origin, directly or by redirect', async () => {
    const other = await serve();
    const { origin } = await serve((_seen, response) => response.writeHead(307, { location: other.origin }).end());
    const network = networkWith({ secret, origin });
    const credential = { name: 'key', type: 'header', key: 'X-Key' };
    expect((await failureOf(send({ url: other.origin, credential }, network))).code).toBe('network.wrongOrigin');
    expect((await failureOf(send({ url: origin, credential }, network))).code).toBe('network.redirect');
    expect((await failureOf(send({ url: origin, credential }))).code).toBe('network.noCredential');
    expect(other.requests).toEqual([]);
    await send({ url: origin }, network);
    expect(other.requests).toHaveLength(1);
  });

  test('stay out of failures', async () => {
    const location = `/login/${encodeURIComponent(secret)}`;
    const { origin } = await serve((_seen, response) => response.writeHead(302, { location }).end());
    const { message } = await failureOf(send({ method: 'POST', url: origin }, networkWith({ secret, origin })));
    expect(message).toContain('/login/[redacted]');
  });
});

describe('failures', () => {
  test('the timeout covers a body that stalls', async () => {
    const { origin } = await serve((_seen, response) => response.write('a'));
    expect((await failureOf(send({ url: origin, timeoutMs: 200 }))).message).toContain('within 0.2 s');
  });

  test('Stop ends the request with its own reason', async () => {
    const stop = new AbortController();
    const { origin } = await serve(() => stop.abort());
    expect(await failureOf(send({ url: origin }, networkWith(), stop.signal))).toBe(stop.signal.reason);
  });

  test('a response past the limit is refused, by its declared size or as it unpacks', async () => {
    const declared = await serve((_seen, response) => response.writeHead(200, { 'content-length': 1e9 }).write('a'));
    const packed = gzipSync(Buffer.alloc(limits.httpBytes + 1));
    const zipped = await serve((_seen, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed),
    );
    for (const { origin } of [declared, zipped]) {
      expect((await failureOf(send({ url: origin }))).message).toContain('limit of 25 MB');
    }
    expect(
      (
        await send(
          { url: declared.origin, method: 'HEAD' },
          networkWith({ fetch: async () => new Response(null, { headers: { 'content-length': '1000000000' } }) }),
        )
      ).body,
    ).toBeNull();
  });

  test('a dropped and a refused connection are told apart', async () => {
    const { origin, close } = await serve((_seen, response) => response.write('a', () => response.destroy()));
    expect((await failureOf(send({ url: origin }))).code).toBe('network.dropped');
    await close();
    expect((await failureOf(send({ url: origin }))).code).toBe('network.refused');
  });

  test("a browser's bare TypeError names CORS and its cures, unless nothing is there", async () => {
    const fetch = async (url, { mode }: RequestInit = {}) =>
      mode === 'no-cors' && url === 'https://api.test' ? new Response() : Promise.reject(new TypeError());
    const network = networkWith({ base: new URL('https://page.test/'), fetch });
    expect((await failureOf(send({ url: 'https://api.test:81/' }, network))).code).toBe('network.noAnswer');
    expect((await failureOf(send({ url: 'https://api.test/' }, network))).message).toMatch(/CORS.*page\.test.*relay/);
    expect((await failureOf(send({ url: 'http://api.test/' }, network))).code).toBe('network.mixedContent');
  });
});

test('a response nested past the limit is refused, not passed on as text', async () => {
  const { origin: url } = await serve((_seen, response) => response.end('['.repeat(5000) + ']'.repeat(5000)));
  expect((await failureOf(send({ url }))).message).toContain('nested deeper than the limit');
});

test.each([
  ['text/plain; charset=gbk', '中文', false],
  ['text/plain; charset="UTF-16"', 'plain', false],
  ['application/x-www-form-urlencoded; charset=gbk', 'q=%E4%B8%AD', false],
  ['application/x-www-form-urlencoded; charset=gbk', 'q=%D6%D0', true],
  ['text/xml; charset=ISO-8859-1', 'plain', true],
  ['text/plain; charset=UTF-8', '中文', true],
])('a body is sent only if it reads the same as %s: %s', async (type, body, isSent) => {
  const { origin: url, requests } = await serve();
  const outcome = await send({ method: 'POST', url, headers: { 'Content-Type': type }, body }).catch((error) => error);
  expect(outcome.failure?.code).toBe(isSent ? undefined : 'network.charset');
  if (outcome.failure) expect(isUnsent(outcome.failure)).toBe(true);
  expect(requests.map((request) => request.body)).toEqual(isSent ? [body] : []);
});

test.each(['stop', 'beforeunload', 'pagehide'])('a request that is cut by %s is followed by no other', async (cut) => {
  const [page, controller] = [new EventTarget(), new AbortController()];
  vi.stubGlobal('addEventListener', page.addEventListener.bind(page));
  onTestFinished(() => void vi.unstubAllGlobals());
  const fetch = vi.fn(async () => {
    if (cut === 'stop') controller.abort();
    else page.dispatchEvent(new Event(cut));
    throw new TypeError('Failed to fetch');
  });
  const network = networkWith({ base: new URL('https://page.test/'), fetch });
  await expect(send({ url: 'https://api.test/' }, network, controller.signal)).rejects.toThrow();
  expect(fetch).toHaveBeenCalledOnce();
});
