import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { race, type Row } from '../row.ts';
import { contenders } from './contenders.ts';

export async function rows(): Promise<Row[]> {
  const server = fork(new URL('server.ts', import.meta.url));
  const [baseURL] = await once(server, 'message');
  const measure = (model: string, expected: object, rounds: number, warmUp: number) =>
    race(contenders(baseURL, model), {
      rounds,
      warmUp,
      check: (result, name) => assert.deepEqual(result, expected, `${name} did other work`),
    });
  const row = (
    work: string,
    { ours, 'a bare loop on openai': bare, ...peers }: Record<string, number>,
    target: number,
  ): Row => ({
    work,
    tabloom: ours,
    peers,
    floors: { 'a bare loop on openai': bare },
    target,
  });
  try {
    const { 'openai runTools': runTools, ...times } = await measure('rounds', { text: 'done', received: 90 }, 21, 10);
    const rounds = row('Agent, 50 rounds of a trivial tool', times, 2);
    return [
      rounds,
      {
        work: 'The same, against the SDK’s own runner',
        tabloom: times.ours,
        peers: { 'openai runTools': runTools },
        target: 1,
      },
      row(
        'A 100,000-character argument in 2-character frames',
        await measure('argument', { text: 'done', received: 100_000 }, 5, 1),
        5,
      ),
      row('20,000 text deltas', await measure('deltas', { text: 'word'.repeat(20_000), received: 0 }, 9, 2), 5),
    ];
  } finally {
    server.disconnect();
  }
}
