/** An instant model server, in a process of its own. The model's name says what it does. Replies are made beforehand. */
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { calls, chunksOf, says, type Reply } from '../../support/model-server.ts';

const encode = (reply: Reply, turn: number) =>
  Buffer.from(
    `${chunksOf(reply, 'bench', turn)
      .map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`)
      .join('')}data: [DONE]\n\n`,
  );

const scripts: Record<string, Reply[]> = {
  rounds: [...Array.from({ length: 50 }, (_, n) => calls('echo', { text: String(n) }, { frame: 100 })), says('done')],
  argument: [calls('echo', { text: 'abcdefghij'.repeat(10_000) }, { frame: 2 }), says('done')],
  deltas: [says('word'.repeat(20_000), { frame: 4 })],
};
const bodies = Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, script.map(encode)]));

const server = createServer(async (request, response) => {
  const { model, messages } = (await json(request)) as any;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(bodies[model][messages.filter(({ role }) => role === 'tool').length]);
});
server.listen(0, '127.0.0.1', () => process.send!(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`));
process.on('disconnect', () => process.exit());
