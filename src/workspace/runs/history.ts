import { sleep } from '../../adapters/host/sleep.ts';
import { toFailure } from '../../core/failure.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { RunStore } from '../../runtime/runs/family.ts';
import type { Checkpoints } from '../../runtime/runs/history.ts';
import { runState, summarize, type RunSummary } from '../../runtime/runs/run-data.ts';
import { parseRun, serializeRun } from '../../runtime/runs/stored-run.ts';
import { listRuns, putRun, runs, traces } from '../../storage/runs.ts';
import { uninterrupted } from '../library/save-state.ts';
import { notify } from '../notices.ts';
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
    uninterrupted(() => holding(lockOf(run.id), () => keep().finally(() => unsaved.delete(run.id))))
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
  if (live) return live;
  const stored = await traces.get(id);
  if (!stored) return undefined;
  const data = parseRun(id, stored.text);
  return Object.assign(new PageRun(id, data.file), data);
}

export type HistoryItem = Omit<RunSummary, 'status'> & { status: RunSummary['status'] | 'interrupted' };

export async function listHistory(flowId: string): Promise<HistoryItem[]> {
  // Locks before and after the records, so that a run which begins or ends meanwhile is not taken for interrupted.
  const before = await heldLocks();
  const records = await listRuns(flowId);
  const held = new Set([...before, ...(await heldLocks())]);
  return records.map((run) =>
    run.status === 'running' && !held.has(lockOf(run.id)) ? { ...run, status: 'interrupted' } : run,
  );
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
