import { errors } from '../../adapters/folder/errors.ts';
import { isFlowPath, stemOf } from '../../adapters/folder/folder.ts';
import type { Broken, Entry, FolderReader } from '../../adapters/folder/reader.ts';
import { cached } from '../../core/cached.ts';
import type { Link } from '../../storage/links.ts';
import { numberOf } from '../library/incoming.ts';

export interface Survey {
  /** By flow id, its files. A flow with a broken file is left out, and so is neither read nor written. */
  found: Map<string, Entry[]>;
  broken: Broken[];
  /** False if some new files are left for the next survey. */
  isWhole: boolean;
}

/** Parsing takes the main thread, so a large folder arrives in parts, and its first flows can be used at once. */
const newFlowsAtOnce = 40;

/** Finds the files of the `wanted` flows, of those whose files have changed, and of those that are new in the folder. */
export async function survey(
  reader: FolderReader,
  links: Map<string, Link>,
  wanted: Iterable<string>,
): Promise<Survey> {
  const { listing } = reader;
  const owners = new Map<string, string>();
  const ids = new Set(wanted);
  for (const { id, files } of links.values()) {
    for (const [path, { stamp }] of Object.entries(files)) {
      owners.set(path, id);
      if (stamp !== listing[path]) ids.add(id);
    }
  }
  const pathsOf = (id: string): string[] => Object.keys(links.get(id)?.files ?? {}).filter(isFlowPath);
  const idOf = (entry: Entry | Broken): string | undefined => ('flow' in entry ? entry.flow.id : entry.id);
  const strangers = Object.keys(listing).filter((path) => isFlowPath(path) && !owners.has(path));
  const unread = [
    ...new Set(
      strangers
        .sort()
        .filter((path) => !reader.isLoaded(path))
        .map(stemOf),
    ),
  ];
  // A flow whose file is not where it was may be in any new one. Missing it would trash the flow, or write it twice.
  const isAstray = (id: string): boolean => pathsOf(id).length === 0 || pathsOf(id).some((path) => !listing[path]);
  const later = new Set([...ids].some(isAstray) ? [] : unread.slice(newFlowsAtOnce));
  const all = await reader.entries([
    ...[...ids].flatMap(pathsOf),
    ...strangers.filter((path) => !later.has(stemOf(path))),
  ]);
  // A new file may belong to a flow whose other files are unchanged.
  const more = new Set(all.flatMap((entry) => idOf(entry) ?? []).filter((id) => !ids.has(id)));
  all.unshift(...(await reader.entries([...more].flatMap(pathsOf))));

  const found = new Map([...ids].map((id): [string, Entry[]] => [id, []]));
  const broken = all.filter((entry) => 'failure' in entry);
  const unusable = broken.flatMap((entry) => [entry.id, owners.get(entry.path)]);
  const isLinked = ({ path, flow }: Entry): number => Number(owners.get(path) === flow.id);
  // Of two files that claim to be the same, the one that was there first stays in use.
  for (const entry of all.filter((each) => 'flow' in each).sort((a, b) => isLinked(b) - isLinked(a))) {
    const { path, flow } = entry;
    const entries = cached(found, flow.id, () => []);
    const place = ({ flow: each }: Entry): number => (each.published ? numberOf(each) : 0);
    const twin = entries.find((other) => place(other) === place(entry));
    if (!twin) entries.push(entry);
    else {
      broken.push({ path, failure: errors.inFile({ path, cause: errors.sameId({ other: twin.path, id: flow.id }) }) });
      unusable.push(owners.get(path));
    }
  }
  for (const id of unusable) if (id !== undefined) found.delete(id);
  return { found, broken, isWhole: later.size === 0 };
}
