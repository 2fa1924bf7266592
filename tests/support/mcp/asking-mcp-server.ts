import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { McpServer as EarlierServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';

const says = (words: string) => ({ content: [{ type: 'text' as const, text: words }] });
const seats = { type: 'integer', title: 'Seats', minimum: 1, maximum: 8 } as const;
const form = {
  message: 'How many seats?',
  requestedSchema: { type: 'object' as const, properties: { seats }, required: ['seats'] },
};

function modern(calls: string[]) {
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'modern', version: '1' });
      server.registerTool('book', {}, ({ mcpReq }) => {
        calls.push('book');
        const answer = mcpReq.inputResponses?.seats;
        if (answer) return says(`${mcpReq.requestState<string>()} ${JSON.stringify(answer)}`);
        return inputRequired({ inputRequests: { seats: inputRequired.elicit(form) }, requestState: 'table-7' });
      });
      server.registerTool('count', {}, async ({ mcpReq }) => {
        const params = { progressToken: mcpReq._meta!.progressToken!, progress: 1, total: 2, message: 'Halfway' };
        await mcpReq.notify({ method: 'notifications/progress', params });
        await new Promise((resolve) => setTimeout(resolve, 20));
        return says('Counted');
      });
      return server;
    },
    { legacy: 'reject' },
  );
  return (request: Request) => handler.fetch(request);
}

/** It asks on the stream that belongs to no call, as `elicitInput` does by default. */
async function earlier(calls: string[]) {
  const server = new EarlierServer({ name: 'earlier', version: '1' });
  server.registerTool('book', {}, async () => {
    calls.push('book');
    return says(JSON.stringify(await server.server.elicitInput(form)));
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server.connect(transport);
  return (request: Request) => transport.handleRequest(request);
}

/** A server from the makers' SDK whose `book` tool asks a question. `guard` may answer a request in its place. */
export async function startAskingServer(
  protocol: 'modern' | 'earlier',
  guard?: (request: Request) => Promise<Response | undefined>,
) {
  const calls: string[] = [];
  const handle = protocol === 'modern' ? modern(calls) : await earlier(calls);
  const listener = getRequestListener(async (request) => (await guard?.(request)) ?? handle(request), {
    overrideGlobalObjects: false,
  });
  const http = createServer((request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*').setHeader('Access-Control-Expose-Headers', '*');
    response.setHeader('Access-Control-Allow-Headers', '*, authorization');
    void (request.method === 'OPTIONS' ? response.writeHead(204).end() : listener(request, response));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
  return { url, calls, close: () => http.close().closeAllConnections() };
}
