/*
 * A tab may refer to a file that no record does yet, or does any more: in a form, a run or its undo history. It then
 * holds a lock that keeps every tab's sweep away from the file. The browser frees the lock when the tab closes.
 */
import { createStore } from 'zustand/vanilla';

export const lockOf = (id: string): string => `tabloom-file-${id}`;

/** How many holds this tab has on each file. */
export const holdCounts = new Map<string, number>();

/** Changes whenever a hold has ended. */
export const releases = createStore(() => 0);

/** Time for other tabs to hear of the record that takes over from a hold. */
const lingerMs = 1000;

interface Hold {
  /** Resolves once no sweep can be deleting the file. */
  granted: Promise<void>;
  release: () => void;
}

export function holdFile(id: string): Hold {
  const count = (step: number): unknown => holdCounts.set(id, (holdCounts.get(id) ?? 0) + step);
  let release = (): void => {};
  const ended = new Promise((end) => (release = () => void setTimeout(end, lingerMs)));
  count(1);
  const granted = new Promise<void>((grant) => {
    const keep = (): Promise<unknown> => (grant(), ended);
    // Plain HTTP has no locks, and a browser that blocks storage refuses them.
    const held = globalThis.navigator?.locks?.request(lockOf(id), { mode: 'shared' }, keep).catch(keep) ?? keep();
    void held.then(() => (count(-1), releases.setState((total) => total + 1, true)));
  });
  return { granted, release };
}

/** Gives the function that releases them. */
export function holdFiles(files: readonly { id: string }[] = []): () => void {
  const holds = files.map(({ id }) => holdFile(id));
  return () => holds.forEach(({ release }) => release());
}

/** The ids of all files that a text may refer to, however deeply its JSON is quoted. */
export function fileIdsIn(text: string): string[] {
  return text.match(/\b[\da-f]{64}\b/g) ?? [];
}

const loose = new Map<string, { release: () => void; isRenewed: boolean }>();

/** Holds the files that a text names, for a caller that cannot tell how long the tab will need them. */
export function holdLoosely(text = ''): void {
  for (const id of fileIdsIn(text))
    loose.set(id, { release: (loose.get(id) ?? holdFile(id)).release, isRenewed: true });
}

export const looseIds = (): string[] => [...loose.keys()];

/** Ends the loose holds that were not taken or renewed since the last call. */
export function releaseLoose(): void {
  for (const [id, hold] of loose) {
    if (hold.isRenewed) hold.isRenewed = false;
    else if (loose.delete(id)) hold.release();
  }
}
