import { toFailure } from '../../core/failure.ts';
import { t } from '../../features/runs/debugger-messages.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { listRuns, putRun, traces, type RunRecord } from '../../storage/runs.ts';
import { uninterrupted } from '../library/save-state.ts';
import { notify } from '../notices.ts';
import { holding } from './locks.ts';
import { pause } from './pause.ts';
import { runsStore, type PageRun } from './store.ts';
import { parseRun, serializeRun, summarize } from './stored-run.ts';

const checkpointMs = 1000;
/** Past this, the write itself is long enough to delay Stop, so a run is next stored when it has ended. */
const mostCheckpointSpans = 5000;

/** Runs of this tab whose last state is not stored yet. */
export const unsaved = new Map<string, PageRun>();

/** Lets the page draw a run's beginning or end before the work of storing it. A hidden tab draws no frames. */
async function drawn(): Promise<void> {
  await Promise.race([new Promise(requestAnimationFrame), pause(checkpointMs / 4)]);
  await pause(20);
}

/** Stores a run as it begins, now and then while it lasts, and when it has ended. Resolves after the first time. */
export function keepInHistory(run: PageRun, ending: Promise<void>): Promise<void> {
  return new Promise((onStored) => {
    if (run.trace.spans.size === 0) return onStored();
    unsaved.set(run.id, run);
    const keep = (): Promise<void> => saveUntil(run, ending, onStored).finally(() => unsaved.delete(run.id));
    uninterrupted(() => holding(lockOf(run.id), keep))
      .catch((error: unknown) =>
        notify(t('notKept', { cause: describeFailure(toFailure(error)) }), { tone: 'warning' }),
      )
      .finally(onStored);
  });
}

async function saveUntil(run: PageRun, ending: Promise<void>, onStored: () => void): Promise<void> {
  async function save(): Promise<void> {
    const summary = summarize(run);
    const { text, bytes } = await serializeRun(run);
    await putRun({ ...summary, bytes }, text);
  }
  let savedSpans = 0;
  await drawn();
  while (!run.result) {
    const began = performance.now();
    const { size } = run.trace.spans;
    // The last save says so if it fails too.
    if (savedSpans === 0 || (size > savedSpans && size < mostCheckpointSpans)) await save().catch(() => undefined);
    onStored();
    savedSpans = size;
    // A large run is stored less often, so that storing takes a small share of its time.
    await Promise.race([ending, pause(checkpointMs + 30 * (performance.now() - began))]);
  }
  await drawn();
  await save();
}

function lockOf(runId: string): string {
  return `tabloom-run-${runId}`;
}

export async function readRun(id: string): Promise<PageRun | undefined> {
  if (unsaved.has(id)) return unsaved.get(id);
  const stored = await traces.get(id);
  return stored && parseRun(id, stored.text);
}

export type HistoryItem = Omit<RunRecord, 'status'> & { status: RunRecord['status'] | 'interrupted' };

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
  return latest && readRun(latest.id);
}
