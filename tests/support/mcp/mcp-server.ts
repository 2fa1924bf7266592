import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';

export type McpTestServer = {
  url: string;
  /** Every request so far, with the JSON-RPC method it carried. */
  requests: { method: string; rpc?: string; headers: IncomingMessage['headers'] }[];
  /** How many requests are still open. */
  open: () => number;
  /** Drops every session, as a restart would. */
  forget: () => Promise<unknown>;
  close: () => Promise<void>;
};

/** The reference MCP server on a loopback port. Its own launcher listens on every interface, so it is mounted here. */
export async function startMcpServer({
  cors = true,
  token = '',
  allowedHeaders = '*, authorization',
} = {}): Promise<McpTestServer> {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const requests: McpTestServer['requests'] = [];
  let open = 0;

  async function newSession() {
    const { server, cleanup } = createEverything();
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    transport.onclose = () => {
      sessions.delete(transport.sessionId ?? '');
      cleanup(transport.sessionId);
    };
    await server.connect(transport);
    return transport;
  }

  async function handle(request: IncomingMessage, response: ServerResponse) {
    open++;
    response.on('close', () => open--);
    if (cors) {
      response.setHeader('Access-Control-Allow-Origin', '*');
      response.setHeader('Access-Control-Allow-Methods', 'GET, POST, DELETE');
      response.setHeader('Access-Control-Allow-Headers', allowedHeaders);
      response.setHeader('Access-Control-Expose-Headers', 'mcp-session-id');
    }
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    const text = Buffer.concat(await request.toArray()).toString();
    const body = text ? JSON.parse(text) : undefined;
    requests.push({ method: request.method ?? '', rpc: body?.method, headers: request.headers });
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    const id = request.headers['mcp-session-id'];
    const transport = id ? sessions.get(String(id)) : await newSession();
    if (!transport) return response.writeHead(404).end();
    return transport.handleRequest(request, response, body);
  }

  const http = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve));
  const forget = () => Promise.all([...sessions.values()].map((session) => session.close()));
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    requests,
    open: () => open,
    forget,
    async close() {
      await forget();
      http.closeAllConnections();
      await new Promise((resolve) => http.close(resolve));
    },
  };
}
