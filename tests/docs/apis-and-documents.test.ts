import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { paste, runAsTool } from '../adapters/http/pasted.ts';
import { saveFile, tabloom } from '../support/command.ts';
import { exampleIn } from '../support/guide-example.ts';

test('the API gets the refund that the guide shows', async () => {
  const received: object[] = [];
  const server = createServer(async (request, response) => {
    received.push({ url: request.url, authorization: request.headers.authorization, body: await json(request) });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const command = exampleIn('your-own-api', 'sh').replace('https://api.example.com', origin);
  const tool = paste(command, ({ name, guess }) => (name === 'account' ? 'fixed' : guess));
  await runAsTool(tool, { order: 'B-77', amount: 5 });

  const [, key] = /Bearer ([\w-]+)/.exec(command)!;
  const body = JSON.parse(exampleIn('your-own-api', 'json'));
  expect(received).toEqual([{ url: '/refunds', authorization: `Bearer ${key}`, body }]);
  expect(JSON.stringify(tool.config)).not.toContain(key);
});

test('the guide’s flow turns the invoice into text', async () => {
  const [, verb, name, ...flags] = exampleIn('documents', 'sh').trim().split(' ');
  const { code, stdout } = await tabloom([verb, saveFile(exampleIn('documents', 'yaml'), name), ...flags]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/\| Total +\|/);
});
