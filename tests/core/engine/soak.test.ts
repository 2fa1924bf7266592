import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agent, chainOf, codeTool } from '../../support/flows.ts';
import { calls, drop, says, stall, startModelServer, status, throttle, truncate } from '../../support/model-server.ts';
import { longForm } from '../../support/release.ts';
import { run } from '../../support/run.ts';

const runs = longForm ? 1000 : 100;
const draws = fc.sample(fc.tuple(fc.array(fc.nat(15), { minLength: 12, maxLength: 12 }), fc.nat(100)), {
  seed: 17,
  numRuns: runs,
  unbiased: true,
});
const faults = [drop, stall, truncate, () => throttle(0), () => status(500), () => status(400)];
const held = () => process.getActiveResourcesInfo().filter((type) => ['Timeout', 'MessagePort'].includes(type)).length;

test(`${runs} agent runs against a faulty server each end in a stated status and leave nothing behind`, async () => {
  const asked = draws.map(() => 0);
  const server = await startModelServer(({ body: { messages } }) => {
    const index = Number(messages[0].content);
    const round = messages.filter(({ role }) => role === 'tool').length;
    const reply = round < 2 ? calls('work', { call: `${index}.${round}` }) : says(`Answer ${index}, in full.`);
    return faults[draws[index][0][asked[index]++] ?? 15]?.(reply) ?? reply;
  });
  const connection = { ...server.connection, idleTimeoutMs: 300, maxRetries: 2, maxRequests: 200 };
  const heldBefore = held();
  const counts = { succeeded: 0, failed: 0, cancelled: 0 };
  const executed: string[] = [];

  async function runOne(index: number) {
    const stop = new AbortController();
    const stopAt = draws[index][1] < 20 ? draws[index][1] + 3 : Infinity;
    let seen = 0;
    const flow = chainOf([
      agent(['work'], {}, { inputs: { prompt: String(index) } }),
      codeTool('work', 'console.log(inputs.call); return 1', { call: 'string' }),
    ]);
    const result = await run(flow, {
      connection,
      signal: stop.signal,
      onEvent: () => ++seen === stopAt && stop.abort(),
    });
    counts[result.status]++;
    executed.push(
      ...result.eventsOf('request').flatMap(({ effect, request }) => (effect === 'code' ? request.inputs.call : [])),
    );
    expect(result.eventsOf('end')).toHaveLength(result.eventsOf('start').length);
    if (result.status === 'failed') expect(result.error!.code).toMatch(/^model\./);
    if (result.status !== 'succeeded') return;
    expect(result.nodes.agent.output.response).toBe(`Answer ${index}, in full.`);
    expect(result.eventsOf('log').map(({ text }) => text)).toEqual([`${index}.0`, `${index}.1`]);
  }

  let next = 0;
  await Promise.all(
    Array.from({ length: runs / 10 }, async () => {
      while (next < runs) await runOne(next++);
    }),
  );

  expect(counts.succeeded + counts.failed + counts.cancelled).toBe(runs);
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(runs / 20);
  expect(new Set(executed).size).toBe(executed.length);
  await expect.poll(() => server.load.open).toBe(0);
  await server.close();
  await expect.poll(held).toBeLessThanOrEqual(heldBefore);
}, 240_000);
