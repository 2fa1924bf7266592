/** One request from a client, through the built command's relay and directly. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startEditor } from '../../support/command.ts';
import { race, type Row } from '../row.ts';

export async function rows(): Promise<Row[]> {
  const body = JSON.stringify({ text: 'x'.repeat(1000) });
  const api = createServer((request, response) => request.pipe(response));
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const to = `http://127.0.0.1:${(api.address() as AddressInfo).port}`;
  const { child, origin, token } = await startEditor(['--relay', to]);
  const passed = `${JSON.stringify({ to, method: 'POST', headers: [], follow: true })}\n${body}`;
  const post = async (url: string, body: string) =>
    (await fetch(url, { method: 'POST', body, headers: { origin, 'tabloom-token': token } })).text();
  try {
    const { direct, relayed } = await race(
      { direct: () => post(to, body), relayed: () => post(`${origin}/local/relay`, passed) },
      { rounds: 501, warmUp: 200, check: (text) => assert.equal(text, body) },
    );
    const added = relayed - direct;
    return [
      {
        work: 'What the relay adds to a 1 kB request',
        tabloom: added,
        floors: { 'the request alone': direct },
        target: { text: 'under 2 ms', met: added < 2 },
      },
    ];
  } finally {
    child.kill();
    api.close().closeAllConnections();
  }
}
