import type { RunEvent } from '../../core/engine/events.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { newId } from '../../core/new-id.ts';
import { fileIdsIn, holdFiles } from '../../storage/file-holds.ts';
import { PageRun } from '../runs/store.ts';

type Outcome = 'succeeded' | 'failed';

/**
 * The events of a batch's rows, kept in memory up to a budget.
 * Failed rows have a budget of their own, so that a late failure in a long batch is kept too.
 */
export class RowTraces {
  private readonly kept = new Map<
    number,
    { file: FlowFile; events: RunEvent[]; outcome: Outcome; size: number; release: () => void }
  >();
  private readonly budget: Record<Outcome, number>;

  /** The budget is in characters of JSON. */
  constructor(budget = 10_000_000) {
    this.budget = { succeeded: budget, failed: budget };
  }

  keep(row: number, outcome: Outcome, file: FlowFile, events: RunEvent[]): void {
    let size = 0;
    const ids = new Set<string>();
    for (const event of events) {
      const text = JSON.stringify(event);
      size += text.length;
      if (text.includes('"mediaType')) for (const id of fileIdsIn(text)) ids.add(id);
      if (size > this.budget[outcome]) return;
    }
    this.budget[outcome] -= size;
    this.kept.set(row, { file, events, outcome, size, release: holdFiles([...ids].map((id) => ({ id }))) });
  }

  forget(row: number): void {
    const trace = this.kept.get(row);
    if (trace) this.budget[trace.outcome] += trace.size;
    trace?.release();
    this.kept.delete(row);
  }

  forgetAll(): void {
    for (const row of this.kept.keys()) this.forget(row);
  }

  /** The run has no result, so the trace offers no fork or re-run: the batch would not learn what those change. */
  open(row: number): PageRun | undefined {
    const trace = this.kept.get(row);
    if (!trace) return undefined;
    const run = new PageRun(newId(), trace.file);
    for (const event of trace.events) run.trace.add(event);
    return run;
  }
}
