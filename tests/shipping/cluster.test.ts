import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratch, script } from '../support/command.ts';
import { chainOf, fileOf, input, output, tool } from '../support/flows.ts';
import { calls, says, startModelServer, type Script } from '../support/model-server.ts';
import { longForm } from '../support/release.ts';
import { asOwner, chat, clientOf, ownServer, startServer, token } from '../support/served.ts';

const manual = readFileSync('docs/reference/server.md', 'utf8');
const example = (language: string) => new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 's').exec(manual)![1];

function newFolder(name: string) {
  const folder = scratch(name);
  mkdirSync(folder);
  return folder;
}

/** Neither Redis nor nginx can listen on port 0. */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function startRedis(port: number, folder: string) {
  const flags = /^redis-server (.*) &$/m.exec(manual)![1].split(' ');
  const child = spawn('redis-server', [...flags, '--port', String(port), '--dir', folder]);
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  child.stdout.on('data', (text) => (log += text));
  await expect.poll(() => log).toContain('Ready to accept connections');
  return child;
}

/** The manual's configuration with other ports, and a header that tells which process answered. */
async function startNginx(hosts: string[]) {
  const [prefix, host] = [newFolder('nginx'), `127.0.0.1:${await freePort()}`];
  const places: Record<string, string> = { 4741: hosts[0], 4742: hosts[1], 8080: host };
  const site = example('nginx').replace(/127\.0\.0\.1:(\d+)/g, (_all, port) => places[port]);
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    `${prefix}/nginx.conf`,
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${paths.join(' ')} add_header Process $upstream_addr always; ${site} }`,
  );
  const child = spawn('nginx', ['-p', prefix, '-c', 'nginx.conf', '-e', 'error.log'], {
    stdio: 'inherit',
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const send = clientOf(fetch, `http://${host}`);
  await expect.poll(async () => (await send('/health')).status).toBe(200);
  return (path: string, body?: unknown, headers = {}) => send(path, body, { ...asOwner, ...headers });
}

async function startCluster(flow: object, replies: Script = []) {
  const [port, folder, model] = [await freePort(), newFolder('redis'), await startModelServer(replies)];
  onTestFinished(() => model.close());
  const redis = await startRedis(port, folder);
  const args = ['--store', `redis://127.0.0.1:${port}`, '--behind-proxy'];
  const env = { TABLOOM_TOKEN: token, OPENAI_BASE_URL: model.baseURL, OPENAI_MODEL: 'm' };
  const processes = await Promise.all([1, 2].map(() => startServer(flow, args, env, 90_000)));
  const call = await startNginx(processes.map(({ url }) => new URL(url).host));
  return { call, model, processes, redis, restartRedis: () => startRedis(port, folder) };
}

/** Notes each order as it arrives, and takes a moment to answer, so that a crash finds some under way. */
async function startShop() {
  const shop = { url: '', orders: [] as string[], onOrder: () => {} };
  shop.url = await ownServer((request, response) => {
    shop.orders.push(request.url!.slice(1));
    shop.onOrder();
    setTimeout(() => response.end('done'), 20);
  });
  return shop;
}

const post = (url: string) => ({ id: 'post', kind: 'http', config: { method: 'POST', url } });
const orderer = (url: string) =>
  chainOf([input({ name: 'id' }), post(`${url}/{{in.id}}`), output({ id: '{{in.id}}' })]);
const processesOf = (replies: { headers: Headers }[]) => new Set(replies.map(({ headers }) => headers.get('process')));

describe.runIf(longForm)('two processes behind nginx', { timeout: 90_000 }, () => {
  test('take turns in one conversation', async () => {
    const { call, model } = await startCluster(chat, (_request, index) => says(`Answer ${index}`));
    const say = (message: string) => call('/run', { message, conversationId: 'thread' });
    expect(processesOf([await say('One'), await say('Two'), await say('Three')]).size).toBe(2);
    const heard = model.requests[2].body.messages.slice(1).map(({ content }: any) => content);
    expect(heard).toEqual(['One', 'Answer 0', 'Two', 'Answer 1', 'Three']);
  });

  test('run an approval once when both get its answer, and after the one that asked is killed', async () => {
    const shop = await startShop();
    const flow = chainOf([
      { id: 'in', kind: 'chat-trigger' },
      { id: 'agent', kind: 'agent', uses: ['post'], inputs: { prompt: '{{in.message}}' } },
      { ...post(`${shop.url}/refund`), tool: tool('refund', {}, { approval: true }) },
      { id: 'out', kind: 'answer', inputs: { text: '{{agent.response}}' } },
    ]);
    const { call, processes } = await startCluster(flow, ({ body }) =>
      body.messages.at(-1).role === 'tool' ? says('Refunded.') : calls('refund'),
    );
    const approve = ({ runId, waiting }: any) =>
      call(`/runs/${runId}/answers`, { answers: { [waiting[0].id]: { approved: true } } });
    for (let round = 1; round <= 20; round++) {
      const { body } = await call('/run', { message: 'Refund' });
      const replies = await Promise.all([approve(body), approve(body)]);
      expect(processesOf(replies).size).toBe(2);
      expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
      expect(shop.orders).toHaveLength(round);
    }
    const { body } = await processes[0].call('/run', { message: 'Refund' }, asOwner);
    processes[0].child.kill('SIGKILL');
    await processes[0].ended;
    // A read goes first, since nginx finds out only by a request that a kept connection is dead.
    expect((await call('/waiting')).body.waiting).toMatchObject([{ runId: body.runId }]);
    expect((await approve(body)).body.answer).toBe('Refunded.');
    expect(shop.orders).toHaveLength(21);
  });

  test.each(['a process', 'Redis'])(
    'lose no result and repeat no change when %s is killed under load',
    async (victim) => {
      const shop = await startShop();
      const { call, processes, redis, restartRedis } = await startCluster(orderer(shop.url));
      const doomed = victim === 'Redis' ? redis : processes[0].child;
      shop.onOrder = () => {
        if (shop.orders.length === 100) doomed.kill('SIGKILL');
      };
      const results: { id: string; body: any }[] = [];
      const refusals = new Set<number>();
      let sent = 0;
      async function client() {
        while (sent < 300) {
          const id = `order-${sent++}`;
          for (;;) {
            const { status, body } = await call('/run', { inputs: { id } }, { 'idempotency-key': id });
            if (body?.runId) {
              results.push({ id, body });
              break;
            }
            refusals.add(status);
            await new Promise((resolve) => setTimeout(resolve, 50));
          }
        }
      }
      const load = Promise.all(Array.from({ length: 16 }, client));
      await expect.poll(() => refusals.size, { timeout: 30_000 }).toBeGreaterThan(0);
      if (victim === 'Redis') await restartRedis();
      await load;

      expect([...refusals]).toEqual([victim === 'Redis' ? 503 : 502]);
      expect(shop.orders).toHaveLength(new Set(shop.orders).size);
      for (const { id, body } of results) {
        expect((await call(`/runs/${body.runId}`)).body).toEqual(body);
        if (body.status === 'succeeded') expect([body.output.id, shop.orders.includes(id)]).toEqual([id, true]);
        else if (shop.orders.includes(id))
          expect(body).toMatchObject({ status: 'interrupted', error: { message: expect.stringContaining(`/${id}`) } });
      }
      // Only those under way at the kill may have ended otherwise.
      expect(results.filter(({ body }) => body.status !== 'succeeded').length).toBeLessThanOrEqual(16);
    },
  );

  test.each(['down', 'frozen'])(
    'answer 503 and send nothing while Redis is %s, then recover',
    { timeout: 45_000 },
    async (state) => {
      const shop = await startShop();
      const { call, redis, restartRedis } = await startCluster(orderer(shop.url));
      const order = (id: string) => call('/run', { inputs: { id } });
      const before = await order('before');
      redis.kill(state === 'down' ? 'SIGKILL' : 'SIGSTOP');
      if (state === 'down') await once(redis, 'close');
      // As a balancer does. These keep the connections to Redis from ever being idle.
      const probes = setInterval(() => void call('/health').catch(() => undefined), 200);
      onTestFinished(() => clearInterval(probes));
      const replies = await Promise.all([order('a'), order('b'), call('/health'), call(`/runs/${before.body.runId}`)]);
      clearInterval(probes);
      expect(replies.map(({ status, headers }) => [status, headers.get('retry-after')])).toEqual(
        replies.map(() => [503, '1']),
      );

      if (state === 'down') await restartRedis();
      else redis.kill('SIGCONT');
      const after = [await order('c'), await order('d')];
      expect([after.map(({ status }) => status), processesOf(after).size]).toEqual([[200, 200], 2]);
      expect((await call(`/runs/${before.body.runId}`)).body).toEqual(before.body);
      expect(shop.orders).toEqual(['before', 'c', 'd']);
    },
  );
});

test.runIf(longForm)('the command in the manual’s cron line runs with cron’s few variables', async () => {
  const home = newFolder('home');
  const folder = `${home}/digest`;
  mkdirSync(folder);
  writeFileSync(`${folder}/tabloom`, `#!/bin/sh\nexec node '${script}' "$@"`, { mode: 0o755 });
  writeFileSync(`${folder}/env`, `export PATH='${folder}:${dirname(process.execPath)}':$PATH`);
  writeFileSync(`${folder}/digest.tabloom.json`, JSON.stringify(fileOf(chainOf([input(), output({ news: 'None' })]))));
  const command = example('cron').split(' ').slice(5).join(' ');
  await promisify(execFile)('/bin/sh', ['-c', command], { env: { HOME: home, PATH: '/usr/bin:/bin' } });
  expect(JSON.parse(readFileSync(`${folder}/runs.jsonl`, 'utf8')).output).toEqual({ news: 'None' });
});
