import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { packTurns } from '../../../src/runtime/tests/format.ts';
import { runTest } from '../../../src/runtime/tests/run-test.ts';
import { suggestChecks } from '../../../src/runtime/tests/suggest.ts';
import { reviewTest } from '../../../src/features/secrets/saved-tests.ts';
import { loadFlow } from '../../../src/index.ts';
import { chainOf, code, fileOf, input, output } from '../../support/flows.ts';
import { fakeHttp, hostWith, recorded, request } from '../../support/recorded.ts';

vi.mock('../../../src/workspace/host.ts', () => ({ pageHost: async () => hostWith() }));
vi.mock('../../../src/ui/overlays/prompts.tsx', () => ({ confirm: async () => false }));

const signing = (path: string) =>
  chainOf([
    input({ name: 'password' }),
    request('login', { method: 'POST', body: { password: '{{in.password}}' } }),
    code('sign', 'return inputs.token.length', { inputs: { token: '{{login.body.access_token}}' } }),
    request('order', {
      url: `https://shop.test/${path}?n={{sign}}`,
      headers: { Authorization: 'Bearer {{login.body.access_token}}' },
    }),
    output({ state: '{{order.body.state}}' }),
  ]);

test('a test of a flow that computes from a replaced secret passes, and still notices another request', async () => {
  const http = fakeHttp((_request, index) => (index ? { state: 'shipped' } : { access_token: 'at-7c1e90b2f4d8' }));
  const inputs = { password: 'hunter2' };
  const run = await recorded(signing('order'), hostWith({ http }), { inputs });
  const turns = packTurns([{ inputs, entries: run.entries, checks: suggestChecks(run.output, run.trace) }]);
  const program = loadFlow(fileOf(signing('order')));
  const saved = await reviewTest(program, { id: 'a', name: 'Login', turns }, async (places) => places);

  expect(saved).toBeDefined();
  expect(JSON.stringify(saved)).not.toMatch(/hunter2|at-7c1e90b2f4d8/);
  const options = { host: hostWith(), signal: new AbortController().signal, ask: async () => undefined };
  expect((await runTest(program, saved!, options)).verdict).toBe('passed');
  expect((await runTest(loadFlow(fileOf(signing('refund'))), saved!, options)).verdict).toBe('stale');
}, 30_000);
