/**
 * `tabloom serve` beside a bare Hono handler, on Linux. With N8N set to that package's folder, n8n serves the same
 * webhook, on the Node that N8N_NODE names, and the suite runs in a network namespace with only loopback.
 */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { chainOf, code, input, output } from '../../support/flows.ts';
import { offline } from '../offline.ts';
import { median, type Row } from '../row.ts';
import { bare, n8n, served, whileRunning, type Contender } from './contenders.ts';

const { N8N: peer, N8N_NODE: peerNode = process.execPath } = process.env;
const headers = { 'content-type': 'application/json' };
const streams = 1000;

const doubler = chainOf([
  input({ name: 'n', type: 'number' }),
  code('double', 'return inputs.n * 2', { inputs: { n: '{{in.n}}' } }),
  output({ value: '{{double}}' }),
]);
const chat = chainOf([
  { id: 'in', kind: 'chat-trigger' },
  { id: 'agent', kind: 'agent', inputs: { prompt: '{{in.message}}' } },
  { id: 'out', kind: 'answer', inputs: { text: '{{agent.response}}' } },
]);

export async function rows(): Promise<Row[]> {
  return peer ? offline(import.meta.filename) : measure();
}

async function double(pool: Pool, path: string, n: number): Promise<void> {
  const { body } = await pool.request({ path, method: 'POST', headers, body: JSON.stringify({ inputs: { n } }) });
  assert.equal(((await body.json()) as any).output.value, n * 2);
}

function webhook(contender: Contender): Promise<{ startMs: number; rate: number; megabytes: number }> {
  const spawned = performance.now();
  return whileRunning(contender, async ({ origin, megabytes }) => {
    const pool = new Pool(origin, { connections: 16 });
    while (await double(pool, contender.path, 1).catch(() => true)) {
      assert(performance.now() - spawned < 120_000, `${origin} gave no right answer.`);
      await sleep(20);
    }
    const startMs = performance.now() - spawned;
    async function rateOver(seconds: number): Promise<number> {
      const began = performance.now();
      let count = 0;
      async function client(): Promise<void> {
        while (performance.now() - began < seconds * 1000) await double(pool, contender.path, count++);
      }
      await Promise.all(Array.from({ length: 16 }, client));
      return count / ((performance.now() - began) / 1000);
    }
    await rateOver(3);
    const result = { startMs, rate: await rateOver(8), megabytes: megabytes() };
    await pool.close();
    return result;
  });
}

/** The model says a first word at once, and the rest only when told to, so every stream is open until then. */
async function streaming(): Promise<Row[]> {
  const held: ServerResponse[] = [];
  const frame = (content: string, reason?: string) =>
    `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason: reason }] })}\n\n`;
  const model = createServer((request, response) =>
    request.resume().on('end', () => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(frame('Hello'));
      held.push(response);
    }),
  );
  await once(model.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const modelOrigin = `http://127.0.0.1:${(model.address() as AddressInfo).port}`;
  const finishAll = () =>
    held.splice(0).forEach((response) => response.end(`${frame(' there', 'stop')}data: [DONE]\n\n`));

  /** Resolves at the first word. */
  async function open(pool: Pool): Promise<{ whole: Promise<string> }> {
    const asked = { headers: { ...headers, accept: 'text/event-stream' }, body: '{"message":"Hi"}' };
    const { body } = await pool.request({ path: '/run', method: 'POST', ...asked });
    let text = '';
    const whole = once(body, 'end').then(() => text);
    await Promise.race([
      whole,
      new Promise((resolve) => body.on('data', (part) => (text += part).includes('Hello') && resolve(0))),
    ]);
    assert.match(text, /Hello/);
    return { whole };
  }

  async function firstWordMs(pool: Pool): Promise<number> {
    const began = performance.now();
    const { whole } = await open(pool);
    const ms = performance.now() - began;
    finishAll();
    await whole;
    return ms;
  }

  try {
    return await whileRunning(
      served(chat, { OPENAI_BASE_URL: modelOrigin, OPENAI_MODEL: 'm' }),
      async ({ origin, megabytes }) => {
        const [ours, direct] = [new Pool(origin), new Pool(modelOrigin)];
        const pairs: number[][] = [];
        for (let round = 0; round < 400; round++) pairs.push([await firstWordMs(ours), await firstWordMs(direct)]);
        const [through, straight] = [0, 1].map((side) => median(pairs.slice(200).map((pair) => pair[side])));

        const opened = await Promise.all(Array.from({ length: streams }, () => open(ours)));
        const [atOnce, memory] = [held.filter(({ destroyed }) => !destroyed).length, megabytes()];
        finishAll();
        const texts = await Promise.all(opened.map(({ whole }) => whole));
        const finished = texts.filter((text) => text.includes('"answer":"Hello there"')).length;
        await Promise.all([ours.close(), direct.close()]);
        return [
          {
            work: 'Added before a chat’s first token',
            tabloom: through - straight,
            floors: { 'the model alone': straight },
            target: { text: 'under 5 ms', met: through - straight < 5 },
          },
          {
            work: 'Memory with 1,000 open streams',
            unit: 'MB',
            tabloom: memory,
            target: { text: 'all open at once, and all finish', met: atOnce === streams && finished === streams },
          },
        ];
      },
    );
  } finally {
    model.close().closeAllConnections();
  }
}

async function measure(): Promise<Row[]> {
  const [floor, ours] = [await webhook(bare), await webhook(served(doubler))];
  const theirs = peer ? await webhook(n8n(peer, peerNode)) : undefined;
  const row = (work: string, unit: string, of: (figures: typeof ours) => number, target: number): Row => ({
    work,
    unit,
    tabloom: of(ours),
    floors: { 'bare Hono': of(floor) },
    ...(theirs && { peers: { n8n: of(theirs) }, target }),
  });
  return [
    row(
      `A webhook and one Code node, 16 at a time (${Math.round(ours.rate)} a second)`,
      'ms a request',
      ({ rate }) => 1000 / rate,
      50,
    ),
    row('From the start to the first answer', 'ms', ({ startMs }) => startMs, 20),
    row('Memory under that load', 'MB', ({ megabytes }) => megabytes, 5),
    ...(await streaming()),
  ];
}

if (process.argv[1] === import.meta.filename) console.log(JSON.stringify(await measure()));
