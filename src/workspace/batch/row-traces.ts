import type { RunEvent } from '../../core/engine/events.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { newId } from '../../core/new-id.ts';
import { PageRun } from '../runs/store.ts';

type Outcome = 'succeeded' | 'failed';

/**
 * The events of a batch's rows, until the tab is closed or their room is used up.
 * Failed rows have a room of their own, so that a late failure in a long batch is kept too.
 */
export class RowTraces {
  private readonly kept = new Map<number, { file: FlowFile; events: RunEvent[]; outcome: Outcome; size: number }>();
  private readonly room: Record<Outcome, number>;

  /** The room is in characters of JSON. */
  constructor(room = 10_000_000) {
    this.room = { succeeded: room, failed: room };
  }

  keep(row: number, outcome: Outcome, file: FlowFile, events: RunEvent[]): void {
    let size = 0;
    for (const event of events) {
      size += JSON.stringify(event).length;
      if (size > this.room[outcome]) return;
    }
    this.room[outcome] -= size;
    this.kept.set(row, { file, events, outcome, size });
  }

  forget(row: number): void {
    const trace = this.kept.get(row);
    if (trace) this.room[trace.outcome] += trace.size;
    this.kept.delete(row);
  }

  /** Has no result, so it offers no fork or re-run: the batch would not learn what those change. */
  open(row: number): PageRun | undefined {
    const trace = this.kept.get(row);
    if (!trace) return undefined;
    const run = new PageRun(newId(), trace.file);
    for (const event of trace.events) run.trace.add(event);
    return run;
  }
}
