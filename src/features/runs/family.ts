import type { Entry } from '../../adapters/recording/entry.ts';
import { runs } from '../../storage/runs.ts';
import { loadRun } from './actions.ts';
import type { PageRun, Recording } from './store.ts';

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
  const records = first ? await runs.list(first.file.flows[0].id) : [];
  const others = records.filter(
    ({ id, family, changed, status }) =>
      families.has(family) && (changed || status === 'running') && !found.some((run) => run.id === id),
  );
  const relatives = await Promise.all(others.map(({ id }) => loadRun(id)));

  const entriesOf = (run: PageRun | undefined): Entry[] =>
    run ? [...run.recording.entries, ...run.recording.carried] : [];
  const seen = new Set<string>();
  const all = [...found.flatMap(entriesOf), ...relatives.flatMap(entriesOf).filter(({ changes }) => changes)];
  return {
    basedOn: first?.id,
    family: first && familyOf(first),
    incomplete: [...bases, ...relatives].some((run) => !run?.result || run.recording.incomplete),
    earlier: all.filter(({ changes }) => !changes || (!seen.has(changes) && seen.add(changes))),
  };
}
