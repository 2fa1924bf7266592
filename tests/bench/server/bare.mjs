// The least that the webhook could cost: no sandbox, and nothing kept. Plain JavaScript, so that its start is Node's own.
import { serve } from '@hono/node-server';
import { Hono } from 'hono';

const app = new Hono().post('/run', async (c) => c.json({ output: { value: (await c.req.json()).inputs.n * 2 } }));
serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => console.log(`http://127.0.0.1:${port}/`));
