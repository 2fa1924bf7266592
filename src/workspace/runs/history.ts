import { sleep } from '../../adapters/host/sleep.ts';
import { toFailure } from '../../core/failure.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { RunStore } from '../../runtime/runs/family.ts';
import type { Checkpoints } from '../../runtime/runs/history.ts';
import { runState, summarize, type RunSummary } from '../../runtime/runs/run-data.ts';
import { parseRun, serializeRun } from '../../runtime/runs/stored-run.ts';
import { listRuns, putRun, runs, traces } from '../../storage/runs.ts';
import { waitingRuns } from '../../storage/waiting.ts';
import { uninterrupted } from '../library/save-state.ts';
import { attempt, notify } from '../notices.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { holding } from './locks.ts';
import { t } from './messages.ts';
import { PageRun, runsStore } from './store.ts';

/** Runs of this tab whose last state is not stored yet. */
const unsaved = new Map<string, PageRun>();

export const runHistory: RunStore = {
  list: async (flowId) => [...[...unsaved.values()].map(runState), ...(await runs.list(flowId))],
  load: loadRun,
};

/** Lets the page draw a run's beginning or end before the work of storing it. A hidden tab draws no frames. */
async function afterNextFrame(): Promise<void> {
  await Promise.race([new Promise(requestAnimationFrame), sleep(250)]);
  await sleep(20);
}

/** Stores a run as it begins, now and then while it lasts, and when it has ended. Resolves after the first time. */
export function keepInHistory(
  run: PageRun,
  plan: Plan,
  ending: Promise<void>,
  checkpoints: Checkpoints,
): Promise<void> {
  async function save(): Promise<number> {
    const summary = summarize(run, plan, cleanRecord);
    const { text, bytes } = await serializeRun(run, plan, cleanRecord);
    await putRun({ ...summary, bytes }, text);
    return bytes;
  }
  return new Promise((onStored) => {
    if (run.trace.spans.size === 0) return onStored();
    unsaved.set(run.id, run);
    async function keep(): Promise<void> {
      await afterNextFrame();
      await checkpoints.keep(run, ending, () => save().finally(onStored));
      await afterNextFrame();
      await save();
    }
    // A run that waited goes on under the same id, maybe before this one has been stored.
    const forget = (): unknown => unsaved.get(run.id) === run && unsaved.delete(run.id);
    uninterrupted(() => holding(lockOf(run.id), () => keep().finally(forget)))
      .catch((error: unknown) =>
        notify(t('notKept', { cause: describeFailure(toFailure(error)) }), { tone: 'warning' }),
      )
      .finally(onStored);
  });
}

function lockOf(runId: string): string {
  return `tabloom-run-${runId}`;
}

/** A run that is under way, shown or in history. */
export async function loadRun(id: string): Promise<PageRun | undefined> {
  const { active, shown } = runsStore.getState();
  const live = [...active, shown].find((run) => run?.id === id) ?? unsaved.get(id);
  return live ?? readRun(id);
}

async function readRun(id: string): Promise<PageRun | undefined> {
  const stored = await traces.get(id);
  if (!stored) return undefined;
  const data = parseRun(id, stored.text);
  if (data.result?.status === 'waiting' && data.recording.way !== 'replay' && !(await waitingRuns.get(id))) {
    for (const { ending } of data.trace.spans.values()) if (ending?.status === 'waiting') ending.status = 'cancelled';
    data.result = { ...data.result, status: 'cancelled', waiting: undefined };
    data.interrupted = (await runs.get(id))?.status !== 'cancelled';
  }
  return Object.assign(new PageRun(id, data.file), data);
}

/** Notes in history that a waiting run was cancelled. Its stored trace is read accordingly. */
export async function markCancelled(id: string): Promise<void> {
  await holding(lockOf(id), () => runs.update(id, (run) => run && { ...run, status: 'cancelled' }));
}

/** Gives what becomes of a run that has not ended for good, when it is cancelled or another tab goes on with it. */
export function followRun(run: PageRun, onNext: (next: PageRun) => void): () => void {
  const { id } = run;
  return runs.watch(({ ids }) => {
    if (!ids.includes(id) || unsaved.has(id) || !(run.interrupted || run.result?.status === 'waiting')) return;
    attempt(async () => {
      const next = (await runs.get(id))?.status !== 'running' && (await readRun(id));
      if (next) onNext(next);
    });
  });
}

function followShown(run: PageRun | undefined): (() => void) | undefined {
  return run && followRun(run, (next) => runsStore.setState(({ shown }) => ({ shown: shown === run ? next : shown })));
}

let unfollow = followShown(runsStore.getState().shown);
runsStore.subscribe(({ shown }, earlier) => {
  if (shown === earlier.shown) return;
  unfollow?.();
  unfollow = followShown(shown);
});

export type HistoryItem = Omit<RunSummary, 'status'> & { status: RunSummary['status'] | 'interrupted' };

export async function listHistory(flowId: string): Promise<HistoryItem[]> {
  // Locks before and after the records, so that a run which begins or ends meanwhile is not taken for interrupted.
  const before = await heldLocks();
  const records = await listRuns(flowId);
  const waiting = new Set(await waitingRuns.ids(flowId));
  const held = new Set([...before, ...(await heldLocks())]);
  return records.map((run) => {
    // A run that waits no longer has been answered, or came here in a backup.
    const hasGoneOn = run.status === 'waiting' && run.way !== 'replay' && !waiting.has(run.id);
    if (run.status !== 'running' && !hasGoneOn) return run;
    return { ...run, status: held.has(lockOf(run.id)) ? 'running' : 'interrupted' };
  });
}

/** Resolves once no tab is running it any more. */
export async function untilReleased(runId: string, signal: AbortSignal): Promise<void> {
  // Shared, so that this wait is not taken for the run's own lock.
  await navigator.locks.request(lockOf(runId), { mode: 'shared', signal }, () => undefined);
}

async function heldLocks(): Promise<(string | undefined)[]> {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  return [
    ...held.filter(({ mode }) => mode === 'exclusive').map(({ name }) => name),
    ...[...unsaved.keys()].map(lockOf),
  ];
}

/** The run to build on: the one shown, else the flow's latest that has ended. */
export async function latestRun(flowId: string): Promise<PageRun | undefined> {
  const { shown } = runsStore.getState();
  if (shown?.file.flows[0].id === flowId) return shown;
  const latest = (await listHistory(flowId)).find(({ status }) => status !== 'running');
  return latest && loadRun(latest.id);
}
