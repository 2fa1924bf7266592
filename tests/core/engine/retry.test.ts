import fc from 'fast-check';
import { expect, test } from 'vitest';
import { json, serve } from '../../adapters/http/loopback.ts';
import { agent, code, fileOf, flowOf, subflowOf, tool } from '../../support/flows.ts';
import { tries } from '../../support/release.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const http = (id: string, url: string, config: object = {}, more: object = {}) => ({
  id,
  kind: 'http',
  config: { method: 'POST', url, ...config },
  ...more,
});
const call = (subflowId: string, more: object = {}) => ({
  id: 'call',
  kind: 'subflow',
  config: { subflowId },
  ...more,
});
const retried = (nodes: object[], retry: object = { times: 2 }) =>
  fileOf(flowOf([call('s', { retry })]), subflowOf('s', [], nodes, {}));

/** Each path gives its statuses in turn, then 200. A status of 0 is never answered. */
async function api(statuses: Record<string, number[]> = {}) {
  const server = await serve(({ url }, response) => {
    const status = statuses[url]?.shift() ?? 200;
    if (status) json(response, { url }, status);
  });
  return { ...server, received: () => server.requests.map(({ method, url }) => `${method} ${url}`) };
}

test('a retried subflow reads again, but sends a change that succeeded only once', async () => {
  const { origin, received } = await api({ '/check': [500, 500] });
  const result = await run(
    retried([http('pay', `${origin}/pay`), http('check', `${origin}/check`, { method: 'GET' })]),
  );
  expect(received()).toEqual(['POST /pay', 'GET /check', 'GET /check', 'GET /check']);
  expect(result.eventsOf('end').filter(({ ending }) => ending.reused)).toHaveLength(2);
});

test('a retried loop sends only the items that failed or never started, equal items included', async () => {
  const { origin, received } = await api({ '/b': [503] });
  const loop = { id: 'loop', kind: 'loop', uses: ['send'], config: { concurrency: 1 }, retry: { times: 2 } };
  await run(flowOf([{ ...loop, inputs: { items: ['a', 'b', 'a'] } }, http('send', `${origin}/{{inputs.item}}`)]));
  expect(received()).toEqual(['POST /a', 'POST /b', 'POST /b', 'POST /a']);
});

test('a retry fails rather than make a different change, whatever onError says', async () => {
  const { origin, received } = await api({ '/check': [500] });
  const result = await run(
    retried([
      code('id', 'return crypto.randomUUID()'),
      http('pay', `${origin}/pay`, { body: { id: '{{id}}' } }, { onError: 'continueRegularOutput' }),
      http('check', `${origin}/check`, { method: 'GET' }),
    ]),
  );
  expect(received()).toEqual(['POST /pay', 'GET /check']);
  expect(result.error!.message).toContain('"pay" made a change in an earlier try');
});

test.each([
  ['400 is not among the statuses', { statuses: [503] }, [400], 1],
  ['503 is', { statuses: [503] }, [503], 2],
  ['no statuses are listed', {}, [400], 2],
  ['it timed out', {}, [0], 1],
  ['it timed out and is marked unsafe', { unsafe: true }, [0], 2],
])('a POST is sent again or not when %s, by itself and inside a subflow', async (_name, more, statuses, sent) => {
  const retry = { times: 2, ...more };
  const { origin, received } = await api({ '/alone': [...statuses], '/inside': [...statuses] });
  const config = { timeoutMs: statuses[0] ? 30_000 : 700 };
  await Promise.all([
    run(flowOf([http('pay', `${origin}/alone`, config, { retry })])),
    run(retried([http('pay', `${origin}/inside`, config)], retry)),
  ]);
  expect(received().sort()).toEqual([...Array(sent).fill('POST /alone'), ...Array(sent).fill('POST /inside')]);
});

test("an agent in a retried subflow neither repeats its tool's change nor asks about it again", async () => {
  const { origin, received } = await api({ '/check': [500] });
  let asked = 0;
  const pay = http('pay', `${origin}/pay`, {}, { tool: tool('pay', {}, { approval: true }) });
  await run(retried([agent(['pay']), pay, http('check', `${origin}/check`, { method: 'GET' })]), {
    model: scriptedModel([calls('pay'), says('Paid'), calls('pay'), says('Paid')]),
    approve: () => ({ approved: ++asked > 0 }),
  });
  expect([received(), asked]).toEqual([['POST /pay', 'GET /check', 'GET /check'], 1]);
});

test('with random failures and retries, no successful change is sent twice', async () => {
  const handling = fc.record({
    retry: fc.record({ times: fc.nat(3), statuses: fc.constantFrom([], [], [503]) }),
    onError: fc.constantFrom('stopWorkflow', 'stopWorkflow', 'continueRegularOutput'),
  });
  // A request that is lost took effect, but its answer never came.
  const fate = fc.record({ outcome: fc.constantFrom(200, 200, 200, 200, 500, 503, 'lost'), ticks: fc.nat(30) });
  const shape = fc.record({
    nodes: fc.array(handling, { minLength: 6, maxLength: 6 }),
    concurrency: fc.integer({ min: 1, max: 3 }),
    sideBySide: fc.boolean(),
    wait: fc.boolean(),
    fates: fc.array(fate, { minLength: 40, maxLength: 40 }),
  });
  let reused = 0;
  await fc.assert(
    fc.asyncProperty(shape, async ({ nodes, concurrency, sideBySide, wait, fates }) => {
      const at = (name: string) => `https://api.example/${name}/{{start.n}}`;
      const inner = flowOf(
        [
          { id: 'start', kind: 'subflow-trigger', config: { fields: [{ name: 'n', type: 'number' }] } },
          http('a', at('a'), {}, nodes[0]),
          http('read', at('read'), { method: 'GET' }, nodes[1]),
          http('b', at('b'), { method: 'DELETE' }, nodes[2]),
        ],
        sideBySide ? ['start > a', 'start > read', 'start > b'] : ['start > a > read > b'],
        { id: 'inner', published: true },
      );
      const loop = { id: 'loop', kind: 'loop', uses: ['call'], inputs: { items: 3 }, config: { concurrency } };
      const body = call('inner', {
        inputs: { n: '{{inputs.item}}' },
        config: { subflowId: 'inner', wait },
        ...nodes[3],
      });
      const last = http('last', 'https://api.example/last');
      const outer = subflowOf('outer', [], [{ ...loop, ...nodes[4] }, body, last], {});

      const applied: string[] = [];
      const server = async ({ method, url }) => {
        const { outcome, ticks } = fates.pop() ?? { outcome: 200, ticks: 0 };
        if (method !== 'GET' && (outcome === 200 || outcome === 'lost')) applied.push(url);
        for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
        if (outcome === 'lost') throw new Error('The connection was reset.');
        return { status: outcome, headers: {}, body: null };
      };
      const result = await run(fileOf(flowOf([call('outer', nodes[5])]), outer, inner), {
        http: server,
        sleep: async () => {},
        now: () => 0,
      });
      expect(applied).toEqual([...new Set(applied)]);
      const failed = result.eventsOf('end').some(({ ending }) => ending.status === 'failed');
      if (!failed) expect(applied).toHaveLength(7);
      reused += result.eventsOf('end').filter(({ ending }) => ending.reused).length;
    }),
    { seed: 12, numRuns: tries(300) },
  );
  expect(reused).toBeGreaterThan(100);
});
