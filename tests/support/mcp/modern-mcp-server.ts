import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';

const says = (words: string) => ({ content: [{ type: 'text' as const, text: words }] });
const takes = (properties: object) => ({ inputSchema: fromJsonSchema<any>({ type: 'object', properties } as never) });

/** The makers' server on a loopback port, set to refuse every protocol before 2026-07-28. */
export async function startModernMcpServer() {
  const methods: string[] = [];
  /** The signal of each call of `wait`. */
  const waits: AbortSignal[] = [];
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'modern', version: '1' });
      server.registerTool('add', takes({ a: { type: 'number' }, b: { type: 'number' } }), ({ a, b }) =>
        says(`${a + b}`),
      );
      server.registerTool('locate', takes({ region: { type: 'string', 'x-mcp-header': 'Region' } }), ({ region }) =>
        says(`In ${region}`),
      );
      server.registerTool('wait', takes({}), async (_values, { mcpReq: { signal } }) => {
        waits.push(signal);
        await once(signal, 'abort');
        return says('Stopped');
      });
      return server;
    },
    { legacy: 'reject' },
  );

  const http = createServer(async (request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Allow-Headers', '*');
    if (request.method !== 'POST') return response.writeHead(request.method === 'OPTIONS' ? 204 : 405).end();
    const closed = new AbortController();
    response.on('close', () => closed.abort());
    const body = await text(request);
    methods.push(JSON.parse(body).method);
    const headers = request.headers as Record<string, string>;
    const answer = await handler.fetch(new Request(url, { method: 'POST', headers, body, signal: closed.signal }));
    return response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  return {
    url,
    methods,
    waits,
    async close() {
      await handler.close();
      http.close().closeAllConnections();
    },
  };
}
