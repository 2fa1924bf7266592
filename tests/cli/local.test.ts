import { get } from 'node:http';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { saveFlows, startEditor, tabloom } from '../support/command.ts';

const { child, origin, token, ask } = await startEditor();
afterAll(() => void child.kill());

test('the command’s endpoints answer only its own page, with the token of this start', async () => {
  const other = await startEditor();
  onTestFinished(() => void other.child.kill());
  const statusWith = async (headers: Record<string, string>) => (await ask('', undefined, headers)).status;
  expect(await statusWith({})).toBe(200);
  expect(await statusWith({ 'tabloom-token': '' })).toBe(401);
  expect(await statusWith({ 'tabloom-token': other.token })).toBe(401);
  expect(await statusWith({ origin: other.origin })).toBe(403);
  expect(await statusWith({ origin: 'null' })).toBe(403);
  expect(await statusWith({ 'sec-fetch-site': 'same-site' })).toBe(403);
  expect((await fetch(`${origin}/local`, { method: 'POST', headers: { 'tabloom-token': token } })).status).toBe(403);
  const headers = { host: 'shop.test', origin: 'http://shop.test', 'tabloom-token': token };
  const rebound = new Promise((done) =>
    get(`${origin}/local`, { headers }, (reply) => done(reply.resume().statusCode)),
  );
  expect(await rebound).toBe(403);
  expect(await (await fetch(origin)).text()).not.toContain(token);
  expect((await fetch(`${origin}/locales/templates.zh.json`)).status).toBe(200);
});

test('a flow cannot carry the token to them', async () => {
  const config = { url: `${origin}/local`, headers: { 'Tabloom-Token': token } };
  const path = saveFlows({ id: 'f', name: 'F', nodes: [{ id: 'call', kind: 'http', config }], edges: [] });
  const { code, stderr } = await tabloom(['run', path]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('only for the editor')]);
});
