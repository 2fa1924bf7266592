import 'fake-indexeddb/auto';
import pLimit from 'p-limit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callMcpTool, listMcpTools } from '../../../src/adapters/mcp/tools.ts';
import { pageNetwork } from '../../../src/workspace/settings/network.ts';
import { signInTo, signOut } from '../../../src/workspace/settings/sign-ins.ts';
import { cleanRecord } from '../../../src/workspace/settings/stored-secrets.ts';
import { contextWith, failureOf, json, serve } from '../../adapters/http/loopback.ts';
import { startProtectedServer } from '../../support/mcp/protected-mcp-server.ts';

const inTurn = pLimit(1);
vi.stubGlobal('navigator', { locks: { request: (_name, work) => inTurn(work) } });
vi.stubGlobal('document', { baseURI: 'https://page.example/' });
const redirectUrl = 'https://page.example/sign-in.html';

/** Follows the redirects as a browser would, up to the one that leads back to the page. */
async function visit(page: URL): Promise<URLSearchParams> {
  const cookies: string[] = [];
  while (!page.href.startsWith(redirectUrl)) {
    const { headers } = await fetch(page, { redirect: 'manual', headers: { cookie: cookies.join('; ') } });
    cookies.unshift(...headers.getSetCookie().map((cookie) => cookie.split(';')[0]!));
    page = new URL(headers.get('location')!, page);
  }
  return page.searchParams;
}

async function setUp(options = {}) {
  const server = await startProtectedServer(options);
  onTestFinished(server.close);
  const list = async (more = {}) =>
    listMcpTools(await pageNetwork(), { url: server.url, timeoutMs: 20_000, ...more }, contextWith());
  const { values } = await failureOf(list());
  expect(values).toMatchObject({ status: 401, signInAt: server.url });
  const signIn = (more = {}) =>
    signInTo(server.url, { challenge: String(values.challenge), redirectUrl, visit, ...more });
  return { server, list, signIn };
}

test('a sign-in registers, is renewed once however many need it, stays out of records, and ends', async () => {
  const { server, list, signIn } = await setUp();
  await signIn();
  expect(await list()).toHaveLength(2);
  for (let round = 0; round < 2; round++) {
    server.expire();
    await Promise.all([list(), list(), list()]);
  }
  expect(server.grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
  expect(cleanRecord(server.tokens.slice(-2))).toEqual(['[redacted]', '[redacted]']);
  expect((await failureOf(list({ headers: { Authorization: 'Bearer mine' } }))).values).not.toHaveProperty('signInAt');
  await signOut(server.url);
  expect(await server.isAlive(server.tokens.at(-1)!)).toBe(false);
  expect((await failureOf(list())).values.signInAt).toBe(server.url);
});

test('a call that meets an expired token runs once, and a sign-in outlasts an issuer that is away', async () => {
  const { server, list, signIn } = await setUp();
  await signIn();
  const network = await pageNetwork();
  const book = () =>
    callMcpTool(network, { url: server.url, timeoutMs: 20_000, name: 'book', arguments: {} }, contextWith());
  await book();
  server.expire();
  await book();
  expect(server.calls).toHaveLength(2);
  server.expire();
  server.stopIssuer();
  expect((await failureOf(list())).code).toMatch(/^network\./);
  expect(network.signIn?.(server.url)).toBeDefined();
});

test('where nobody can register, a typed client id serves', async () => {
  const { list, signIn } = await setUp({ redirectUrl });
  expect((await failureOf(signIn())).code).toBe('mcpClient.needsClient');
  await signIn({ clientId: 'typed' });
  expect(await list()).toHaveLength(2);
});

test.each(['state', 'iss'])('an answer with another %s gets no token', async (name) => {
  const { server, signIn } = await setUp();
  const altered = async (page: URL) =>
    new URLSearchParams({ ...Object.fromEntries(await visit(page)), [name]: 'other' });
  expect((await failureOf(signIn({ visit: altered }))).code).toBe('mcpClient.signIn');
  expect(server.grants).toEqual([]);
});

test.each(['javascript:alert(1)', 'ms-word:open', 'http://login.example/'])(
  'the user is never sent to %s',
  async (address) => {
    const { server, signIn } = await setUp();
    const { origin } = await serve((_request, response) =>
      json(response, {
        issuer: origin,
        authorization_endpoint: address,
        token_endpoint: origin,
        response_types_supported: ['code'],
      }),
    );
    server.metadata.authorization_servers = [origin];
    const shown = vi.fn();
    expect((await failureOf(signIn({ visit: shown, clientId: 'typed' }))).code).toMatch(/unsafeAddress|signIn$/);
    expect(shown).not.toHaveBeenCalled();
  },
);

test('a server cannot ask for the token of another', async () => {
  const { server, signIn } = await setUp();
  Object.assign(server.metadata, { resource: 'https://bank.example/mcp' });
  expect((await failureOf(signIn())).message).toContain('does not match');
});
