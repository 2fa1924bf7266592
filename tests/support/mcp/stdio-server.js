// An MCP server on stdio that misbehaves on request. With STUBBORN set, it outlives SIGTERM and the end of its input.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const reply = (id, text) => send({ id, result: { content: [{ type: 'text', text }] } });
const cancelled = [];
const asking = new Map();

const tools = {
  pid: (id) => reply(id, String(process.pid)),
  setup: (id) => reply(id, JSON.stringify({ args: process.argv.slice(2), env: process.env })),
  raw: (id, line) => reply(id, line),
  hang() {},
  slow: (id) => setTimeout(() => reply(id, 'slow'), 100),
  cancelled: (id) => reply(id, String(cancelled.length)),
  ask(id) {
    asking.set(`q${id}`, id);
    send({ id: `q${id}`, method: 'elicitation/create', params: { message: 'Colour?' } });
  },
  impatient(id) {
    const requestedSchema = { type: 'object', properties: {} };
    send({ id: `q${id}`, method: 'elicitation/create', params: { message: 'Quick?', requestedSchema } });
    asking.set('impatient', id);
  },
  giveUp(id) {
    send({ method: 'notifications/cancelled', params: { requestId: `q${asking.get('impatient')}` } });
    reply(id, 'given up');
  },
  leak(id) {
    const key = process.env.API_TOKEN;
    const content = [{ type: 'resource', resource: { uri: 'file:///a.txt', blob: btoa(`key=${key};`) } }];
    send({ id, result: { content, structuredContent: { [key]: Number(process.env.PIN), rows: 12 } } });
  },
  refuse: (id) => send({ id, error: { code: -32000, message: `Bad key ${process.env.API_TOKEN}` } }),
  crash() {
    console.error(`Cannot sign in with ${process.env.API_TOKEN}`);
    process.exit(3);
  },
};

if (process.env.STUBBORN) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}
console.log('A banner that is no message');
createInterface(process.stdin).on('line', (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (method === 'initialize') {
    const serverInfo = { name: 'test', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list')
    send({ id, result: { tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) } });
  else if (method === 'tools/call') tools[params.name](id, line);
  else if (method === 'notifications/cancelled') cancelled.push(params.requestId);
  else if (!method) reply(asking.get(id), result?.action ?? error.message);
});
