import { expect, test } from 'vitest';
import { chainOf, fileOf, prompt } from '../support/flows.ts';
import { freshLibrary } from '../support/fresh-library.ts';

async function withWaitingRun() {
  const library = await freshLibrary();
  const storage = { ...(await import('../../src/storage/waiting.ts')), ...(await import('../../src/storage/runs.ts')) };
  await library.add(fileOf(chainOf([prompt('p')])));
  const record = {
    id: 'waits',
    ownerId: 'main',
    flow: { id: 'main', name: 'Main' },
    stamp: 'first',
    since: 1,
    asked: '',
    waiting: [],
    fileId: 'waits/flow',
  };
  await storage.putWaiting(record, '"whole data"', '{}');
  return { ...library, ...storage, record };
}

test('a waiting run is claimed once, and not by an answer to an earlier form', async () => {
  const { claimWaiting, putWaiting, checkpoints, record } = await withWaitingRun();
  expect(await Promise.all([claimWaiting(record), claimWaiting(record)])).toEqual([true, false]);
  expect(await checkpoints.ids()).toEqual([]);
  await putWaiting({ ...record, stamp: 'second' }, '{}', '{}');
  expect(await claimWaiting(record)).toBe(false);
});

test('making room in history spares a run that waits', async () => {
  const { putRun, deleteOldest, runs } = await withWaitingRun();
  const run = { ownerId: 'main', way: 'run', asked: '', answered: '', changed: false, bytes: 10 };
  await putRun({ ...run, id: 'waits', family: 'waits', status: 'waiting', startedAt: 1 }, '');
  await putRun({ ...run, id: 'ended', family: 'ended', status: 'succeeded', startedAt: 2 }, '');
  await deleteOldest(1000, []);
  expect(await runs.ids()).toEqual(['waits']);
});

test('a backup holds no checkpoint, and deleting the flow deletes it', async () => {
  const { backUp, flows, deleteTrashed, waitingRuns, checkpoints } = await withWaitingRun();
  const text = await (await backUp(async () => []))!.text();
  expect(text).toContain('"table":"drafts"');
  expect(text).not.toMatch(/whole data|waits/);
  await flows.update('main', (flow) => flow && { ...flow, trashedAt: 1 });
  await deleteTrashed(['main']);
  expect([await waitingRuns.ids(), await checkpoints.ids()]).toEqual([[], []]);
});

test('a row that comes to wait after its batch was deleted leaves nothing behind', async () => {
  const { putWaiting, waitingRuns, checkpoints, record, Table } = await withWaitingRun();
  const rowOf = (ownerId: string) => ({
    ...record,
    id: `${ownerId}/0`,
    ownerId,
    fileId: `${ownerId}/flow`,
    row: { index: 0, number: 2 },
  });
  await new Table('batches').put({ id: 'kept' });
  await putWaiting(rowOf('kept'), '{}', '{}');
  await putWaiting(rowOf('gone'), '{}', '{}');
  expect(await waitingRuns.ids()).toEqual(['kept/0', 'waits']);
  expect(await checkpoints.ids('gone')).toEqual([]);
});
