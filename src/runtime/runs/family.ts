import type { Entry } from '../recording/entry.ts';
import type { GoOn } from '../waiting/checkpoint.ts';
import { familyOf, mayHaveChanged, type RunData, type RunRecording, type RunState } from './run-data.ts';

/** Where earlier runs are found. Runs under way count too, whether or not they are stored yet. */
export interface RunStore {
  /** A flow's runs, with the records that deleted runs have left behind. */
  list(flowId: string): Promise<RunState[]>;
  load(id: string): Promise<RunData | undefined>;
}

export type Inheritance = Pick<RunRecording, 'basedOn' | 'family' | 'incomplete'> & { earlier: Entry[] };

/**
 * What a run takes from those that it builds on; undefined stands for one that history has lost.
 * It also learns the changes of their relatives, or resuming the same failure twice would refund twice.
 */
export async function inherit(store: RunStore, bases: (RunData | undefined)[]): Promise<Inheritance> {
  const found = bases.filter((run) => run !== undefined);
  const [first] = found;
  const families = new Set(found.map(familyOf));
  const records = first ? await store.list(first.file.flows[0].id) : [];
  const others = records.filter(
    (record) => families.has(record.family) && mayHaveChanged(record) && !found.some(({ id }) => id === record.id),
  );
  const relatives = await Promise.all([...new Set(others.map(({ id }) => id))].map((id) => store.load(id)));
  // A run that the store does not list, such as a test's or a deleted one, may have lost its relatives without a trace.
  const isUnlisted = found.some((run) => !records.some(({ id }) => id === run.id));

  const entriesOf = (run: RunData | undefined): Entry[] =>
    run ? [...run.recording.entries, ...run.recording.carried] : [];
  const seen = new Set<string>();
  const all = [...found.flatMap(entriesOf), ...relatives.flatMap(entriesOf).filter(({ changes }) => changes)];
  return {
    basedOn: first?.id,
    family: first && familyOf(first),
    incomplete: isUnlisted || [...bases, ...relatives].some((run) => !run?.result || run.recording.incomplete),
    earlier: all.filter(({ changes }) => !changes || (!seen.has(changes) && seen.add(changes))),
  };
}

/**
 * Adds to a waiting run what its relatives have changed meanwhile. Or a run and its fork, which both waited for the
 * same answer, would each refund.
 */
export async function withRelativesChanges(
  store: RunStore,
  { id, flowId, family = id }: { id: string; flowId: string; family?: string },
  goOn: GoOn,
): Promise<GoOn> {
  const records = await store.list(flowId);
  const others = records.filter((record) => record.family === family && record.id !== id && mayHaveChanged(record));
  if (others.length === 0) return goOn;
  const relatives = await Promise.all(others.map((other) => store.load(other.id)));
  const { earlier = [], fresh = [], incomplete } = goOn.guarded ?? {};
  const seen = new Set([...goOn.entries, ...earlier].map(({ changes }) => changes));
  const added = relatives
    .flatMap((run) => run?.recording.entries ?? [])
    .filter(({ changes }) => changes && !seen.has(changes) && seen.add(changes));
  const guarded = {
    earlier: [...earlier, ...added],
    // The person who answers may well want it sent again, so they are asked.
    fresh: [...fresh, ...added.map(({ span }) => span)],
    incomplete: incomplete || relatives.some((run) => !run?.result || run.interrupted),
  };
  return { ...goOn, guarded };
}
