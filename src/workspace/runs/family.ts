import type { Entry } from '../../runtime/recording/entry.ts';
import { mayHaveChanged, runs } from '../../storage/runs.ts';
import { loadRun } from '../../features/runs/actions.ts';
import { unsaved } from './history.ts';
import type { PageRun, Recording } from './store.ts';
import { summarize } from './stored-run.ts';

export type Inheritance = Pick<Recording, 'basedOn' | 'family' | 'incomplete'> & { earlier: Entry[] };

export function familyOf({ id, recording }: PageRun): string {
  return recording.family ?? id;
}

/**
 * What a run takes from those that it builds on; undefined stands for one that history has lost.
 * It also learns the changes of their relatives, or resuming the same failure twice would refund twice.
 */
export async function inherit(bases: (PageRun | undefined)[]): Promise<Inheritance> {
  const found = bases.filter((run) => run !== undefined);
  const [first] = found;
  const families = new Set(found.map(familyOf));
  const latest = [...unsaved.values()].map(summarize);
  const records = [...latest, ...(first ? await runs.list(first.file.flows[0].id) : [])];
  const others = records.filter(
    (record) => families.has(record.family) && mayHaveChanged(record) && !found.some(({ id }) => id === record.id),
  );
  const relatives = await Promise.all([...new Set(others.map(({ id }) => id))].map(loadRun));
  // Of a run that is only on screen, such as a test's or a deleted one, the relatives may be gone without a trace.
  const isStray = found.some((run) => !records.some(({ id }) => id === run.id));

  const entriesOf = (run: PageRun | undefined): Entry[] =>
    run ? [...run.recording.entries, ...run.recording.carried] : [];
  const seen = new Set<string>();
  const all = [...found.flatMap(entriesOf), ...relatives.flatMap(entriesOf).filter(({ changes }) => changes)];
  return {
    basedOn: first?.id,
    family: first && familyOf(first),
    incomplete: isStray || [...bases, ...relatives].some((run) => !run?.result || run.recording.incomplete),
    earlier: all.filter(({ changes }) => !changes || (!seen.has(changes) && seen.add(changes))),
  };
}
