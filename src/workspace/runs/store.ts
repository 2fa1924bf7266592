import { createStore } from 'zustand/vanilla';
import type { RunEvent } from '../../core/engine/events.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { Trace, type SpanRecord } from '../../core/engine/trace.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { RunData, RunRecording } from '../../runtime/runs/run-data.ts';

/** Listeners are told by a timer. In an animation frame, their work would add to the task in which the browser draws. */
const publishMs = 30;

/** A run in the page, under way or ended. Its trace changes in place; `version` says when. */
export class PageRun implements RunData {
  readonly id: string;
  readonly file: FlowFile;
  readonly trace: Trace;
  readonly abort = new AbortController();
  result: RunResult | undefined;
  recording: RunRecording = { way: 'run', start: {}, entries: [], carried: [] };
  interrupted = false;
  version = 0;
  private readonly listeners = new Set<() => void>();
  private readonly snapshots = new Map<string, SpanRecord>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string, file: FlowFile, trace = new Trace()) {
    this.id = id;
    this.file = file;
    this.trace = trace;
  }

  /** Listeners hear at most once in `publishMs`, however many events came. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  add(event: RunEvent): void {
    const { key } = this.trace.add(event);
    this.snapshots.delete(key);
    this.timer ??= setTimeout(() => this.publish(), publishMs);
  }

  finish(result: RunResult): void {
    this.result = result;
    this.publish();
  }

  /** A copy of a span that stays the same object until the span changes. */
  snapshot(key: string): SpanRecord | undefined {
    const span = this.trace.spans.get(key);
    if (span && !this.snapshots.has(key)) this.snapshots.set(key, { ...span });
    return this.snapshots.get(key);
  }

  private publish(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.version++;
    for (const listener of this.listeners) listener();
  }
}

interface RunsState {
  /** The run that the canvas and the trace show: the open flow's latest, or one chosen from its history. */
  shown: PageRun | undefined;
  /** The runs under way, of any flow. */
  active: readonly PageRun[];
  /** What stops the batches and tests under way, whose runs are not among those. */
  background: readonly AbortController[];
}

export const runsStore = createStore<RunsState>(() => ({ shown: undefined, active: [], background: [] }));

export function isAnythingRunning({ active, background } = runsStore.getState()): boolean {
  return active.length + background.length > 0;
}

export function stopRuns(): void {
  const { active, background } = runsStore.getState();
  for (const abort of [...active.map((run) => run.abort), ...background]) abort.abort();
}

/** Does work that the top bar's Stop reaches. */
export async function inBackground<T>(abort: AbortController, work: () => Promise<T>): Promise<T> {
  runsStore.setState(({ background }) => ({ background: [...background, abort] }));
  try {
    return await work();
  } finally {
    runsStore.setState(({ background }) => ({ background: background.filter((other) => other !== abort) }));
  }
}
