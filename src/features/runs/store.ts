import { create } from 'zustand';
import type { Entry, Start } from '../../adapters/recording/entry.ts';
import type { Part } from '../../adapters/recording/reuse-plan.ts';
import type { RunEvent } from '../../core/engine/events.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { Trace, type SpanRecord } from '../../core/engine/trace.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { Json } from '../../core/json.ts';

/** How a run came about. */
export type Way = 'run' | 'replay' | 'fork' | 'tool' | Part['kind'];

/** What it takes to run a run again. */
export interface Recording {
  way: Way;
  start: Start;
  known?: [span: string, output: Json][];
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
  private frame: number | undefined;

  constructor(id: string, file: FlowFile, trace = new Trace()) {
    this.id = id;
    this.file = file;
    this.trace = trace;
  }

  /** Listeners hear at most once a frame, however many events came. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  add(event: RunEvent): void {
    const { key } = this.trace.add(event);
    this.snapshots.delete(key);
    this.frame ??= requestAnimationFrame(() => this.publish());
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
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.frame = undefined;
    this.version++;
    for (const listener of this.listeners) listener();
  }
}

interface RunState {
  /** The run that the canvas and the trace show: the open flow's latest, or one chosen from its history. */
  shown: PageRun | undefined;
  /** The runs under way, of any flow. */
  active: readonly PageRun[];
}

export const useRuns = create<RunState>(() => ({ shown: undefined, active: [] }));
