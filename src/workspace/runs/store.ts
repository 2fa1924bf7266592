import { createStore } from 'zustand/vanilla';
import type { RunEvent } from '../../core/engine/events.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { Trace, type SpanRecord } from '../../core/engine/trace.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { Entry, Start } from '../../runtime/recording/entry.ts';
import type { Known, Part } from '../../runtime/recording/reuse-plan.ts';

/** How a run came about. */
export type Way = 'run' | 'replay' | 'fork' | 'tool' | Part['kind'];

/** What it takes to run a run again. */
export interface Recording {
  way: Way;
  start: Start;
  known?: Known;
  only?: string[];
  entries: Entry[];
  /** Entries of the runs that it built on, which it did not come to itself. */
  carried: Entry[];
  /** The connections' models at the time. */
  models?: string;
  /** The id of the run that it built on. */
  basedOn?: string;
  /** The id of the first run in that line. Unset for that run itself. */
  family?: string;
  /** It or a run that it built on was interrupted, so calls may have been made that no entry tells of. */
  incomplete?: boolean;
}

/** By a timer, since work in an animation frame adds to the task in which the browser draws. */
const publishMs = 30;

/** A run in the page, under way or ended. Its trace changes in place; `version` says when. */
export class PageRun {
  readonly id: string;
  /** The flow and its subflows as they were. */
  readonly file: FlowFile;
  readonly trace: Trace;
  readonly abort = new AbortController();
  result: RunResult | undefined;
  recording: Recording = { way: 'run', start: {}, entries: [], carried: [] };
  /** Its tab was closed before it ended. */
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

interface RunState {
  /** The run that the canvas and the trace show: the open flow's latest, or one chosen from its history. */
  shown: PageRun | undefined;
  /** The runs under way, of any flow. */
  active: readonly PageRun[];
  /** What stops the batches and tests under way, whose runs are not among those. */
  background: readonly AbortController[];
}

export const runsStore = createStore<RunState>(() => ({ shown: undefined, active: [], background: [] }));

export function isAnythingRunning({ active, background } = runsStore.getState()): boolean {
  return active.length + background.length > 0;
}
