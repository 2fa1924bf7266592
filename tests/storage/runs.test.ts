import 'fake-indexeddb/auto';
import { beforeEach, expect, test } from 'vitest';
import { historyBudget } from '../../src/runtime/runs/history.ts';
import { evictHistory } from '../../src/storage/evict-history.ts';
import { deleteRuns, putRun, runs, traces } from '../../src/storage/runs.ts';

const put = (id: string, startedAt: number, text = 'a run', ownerId = 'flow') =>
  putRun(
    {
      id,
      ownerId,
      status: 'succeeded',
      way: 'run',
      family: id,
      changed: false,
      asked: '',
      answered: '',
      startedAt,
      bytes: text.length,
    },
    text,
  );
const star = (id: string) => runs.update(id, (run) => ({ ...run!, starred: true }));

beforeEach(async () => deleteRuns(await runs.ids()));

test('past the budget the oldest runs go, but a starred one stays', async () => {
  const large = 'x'.repeat(historyBudget * 0.28);
  await put('a', 1, large);
  await star('a');
  for (const [index, id] of ['b', 'c', 'd'].entries()) await put(id, 2 + index, large);
  expect([await runs.ids(), await traces.ids()]).toEqual([
    ['a', 'c', 'd'],
    ['a', 'c', 'd'],
  ]);
});

test('a star survives the run’s next save, and eviction ends when only stars are left', async () => {
  await put('kept', 1);
  await star('kept');
  await put('kept', 1);
  await put('old', 2);
  await put('new', 3);
  expect([await evictHistory([]), await runs.ids()]).toEqual([true, ['kept', 'new']]);
  expect([await evictHistory([]), await evictHistory([]), await runs.ids()]).toEqual([true, false, ['kept']]);
});

test('a run that is starred while room is being made is never both starred and deleted', async () => {
  await put('old', 1);
  await put('new', 2);
  const [, starred] = await Promise.all([
    evictHistory([]),
    runs.update('old', (run) => run && { ...run, starred: true }),
  ]);
  expect((await runs.ids()).includes('old')).toBe(starred !== undefined);
});
