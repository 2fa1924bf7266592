import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { getGlobalDispatcher, MockAgent, setGlobalDispatcher } from 'undici';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { transmit } from '../../../src/adapters/models/transport.ts';

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const post = (url: string, signal = new AbortController().signal) =>
  transmit(url, { method: 'POST', headers: {}, body: '你好', signal });

describe.each(['as Node has it', 'wrapped by the program'])('with fetch %s', (how) => {
  const it = (name: string, body: () => Promise<void>) =>
    test(name, async () => {
      if (how.startsWith('wrapped')) vi.stubGlobal('fetch', vi.fn(fetch));
      onTestFinished(() => void vi.unstubAllGlobals());
      await body();
    });

  it('only a wrapped fetch is called, and sockets are used again', async () => {
    const [ports, modes] = [new Set(), new Set()];
    const url = await serve(async (request, response) => {
      ports.add(request.socket.remotePort);
      modes.add(request.headers['sec-fetch-mode']);
      response.writeEarlyHints({ link: '</a>; rel=preload' });
      response.end(request.url + (await text(request)));
    });
    for (let round = 0; round < 6; round++) expect(await text((await post(`${url}/a?b`)).body)).toBe('/a?b你好');
    expect(ports.size).toBeLessThan(3);
    expect([...modes]).toEqual([how.startsWith('wrapped') ? 'cors' : undefined]);
  });

  it('a compressed body is decoded', async () => {
    const packers = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
    for (const [name, pack] of Object.entries(packers)) {
      const url = await serve((_, response) => response.setHeader('content-encoding', name).end(pack('Hello')));
      expect(await text((await post(url)).body)).toBe('Hello');
    }
  });

  it('a compressed stream arrives in pieces, and cancelling hangs up', async () => {
    let closed: Promise<unknown> | undefined;
    const url = await serve((_, response) => {
      closed = once(response, 'close');
      const zip = createGzip();
      zip.pipe(response.setHeader('content-encoding', 'gzip'));
      zip.write('first', () => zip.flush());
    });
    const controller = new AbortController();
    const chunks = (await post(url, controller.signal)).body[Symbol.asyncIterator]();
    expect(Buffer.from((await chunks.next()).value).toString()).toBe('first');
    controller.abort();
    await expect(chunks.next()).rejects.toThrow(/abort|terminated/);
    await closed;
  });

  it('a redirect is not followed', async () => {
    const url = await serve((_, response) => response.writeHead(307, { location: '/other' }).end());
    expect((await post(url)).status).toBe(307);
  });

  it('the program’s dispatcher gets the request', async () => {
    const url = await serve((_, response) => response.end('direct'));
    const [before, agent] = [getGlobalDispatcher(), new MockAgent()];
    agent.get(url).intercept({ path: '/', method: 'POST' }).reply(200, 'through');
    setGlobalDispatcher(agent);
    onTestFinished(() => setGlobalDispatcher(before));
    expect(await text((await post(url)).body)).toBe('through');
  });
});
