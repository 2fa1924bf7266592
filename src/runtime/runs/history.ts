import { sleep } from '../../adapters/host/sleep.ts';
import { mayHaveChanged, type RunData, type RunSummary } from './run-data.ts';

/** The bytes that all stored runs may take. */
export const historyBudget = 100_000_000;
/** A larger run is not kept, or one runaway would push all others out. */
export const mostRunBytes = historyBudget / 2;

const checkpointMs = 1000;
/** Past this, the write itself is long enough to delay Stop, so a run is next stored at a change or its end. */
const mostCheckpointSpans = 5000;
/** After a change, the next save waits a millisecond for each this many bytes of the last. */
const bytesPerMs = 2000;

/** Stores a run while it lasts, so that a closed tab loses little of it. */
export class Checkpoints {
  private hasChanged = false;
  private wake: (() => void) | undefined;
  private readonly awaiting: (() => void)[] = [];

  /** A call that changes something began or ended. Until that is stored, a later try could not tell whether it was made. */
  noteChange(): void {
    this.hasChanged = true;
    this.wake?.();
  }

  /** Notes a change, and resolves once a save that began after it has ended. */
  storeChange(): Promise<void> {
    this.noteChange();
    return new Promise((onStored) => this.awaiting.push(onStored));
  }

  /** Saves at once, and then now and again until the run has ended. `save` gives the bytes. The caller saves the ended run. */
  async keep(run: RunData, ending: Promise<void>, save: () => Promise<number>): Promise<void> {
    let savedSpans = 0;
    while (!run.result) {
      const began = performance.now();
      const { size } = run.trace.spans;
      const isDue = savedSpans === 0 || this.hasChanged || (size > savedSpans && size < mostCheckpointSpans);
      this.hasChanged = false;
      const awaiting = this.awaiting.splice(0);
      // A failure is left for the last save to report.
      const bytes = isDue ? await save().catch(() => 0) : 0;
      savedSpans = size;
      for (const onStored of awaiting) onStored();
      const changed = new Promise<void>((wake) => (this.hasChanged ? wake() : (this.wake = wake)));
      // A large run is stored less often, so that storing takes a small share of its time.
      const pause = sleep(checkpointMs + 30 * (performance.now() - began));
      await Promise.race([ending, pause, Promise.all([changed, sleep(Math.floor(bytes / bytesPerMs))])]);
    }
  }
}

/**
 * The runs to delete in order to free that many bytes: the oldest of whichever flow has the most, so that a busy flow
 * does not push out the others' history. Starred runs and those in `keptIds` stay.
 */
export function chooseOldest(all: readonly RunSummary[], bytes: number, keptIds: readonly string[]): RunSummary[] {
  const spare = all.filter((run) => run.bytes > 0 && !run.starred && !keptIds.includes(run.id));
  const totals = new Map<string, number>();
  function add(run: RunSummary): number {
    const total = (totals.get(run.ownerId) ?? 0) + run.bytes;
    totals.set(run.ownerId, total);
    return total;
  }
  for (const run of all) if (keptIds.includes(run.id)) add(run);
  // A run's weight is what its flow holds from that run on.
  const weighed = spare.sort((a, b) => b.startedAt - a.startedAt).map((run) => ({ run, weight: add(run) }));
  const chosen: RunSummary[] = [];
  let freed = 0;
  for (const { run } of weighed.sort((a, b) => b.weight - a.weight)) {
    if (freed >= bytes) break;
    chosen.push(run);
    freed += run.bytes;
  }
  return chosen;
}

/**
 * What becomes of the records when these runs are deleted. A run that may have changed something leaves an empty
 * record for as long as a relative is kept, so that resuming the relative asks before it does the same again.
 */
export function planDeletion<T extends RunSummary>(all: T[], ids: readonly string[]): { emptied: T[]; removed: T[] } {
  const deleted = new Set(ids);
  const isGone = ({ id, bytes }: T): boolean => deleted.has(id) || bytes === 0;
  const keptFamilies = new Set(all.filter((run) => !isGone(run)).map(({ family }) => family));
  const leavesRecord = (run: T): boolean => mayHaveChanged(run) && keptFamilies.has(run.family);
  const gone = all.filter(isGone);
  return {
    emptied: gone.filter(leavesRecord).map((run) => ({ ...run, asked: '', answered: '', bytes: 0, starred: false })),
    removed: gone.filter((run) => !leavesRecord(run)),
  };
}
