import { cached } from '../core/cached.ts';
import { filesIn } from '../core/files/file.ts';
import { holdLoosely, looseIds, releaseLoose } from '../storage/file-holds.ts';
import { documentStore } from './document.ts';
import { wouldLoseWork } from './library/save-state.ts';
import { runsStore, type PageRun } from './runs/store.ts';

const everyMs = 2000;

const known = new WeakMap<object, string[]>();

/** For a value that no longer changes. */
function idsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return cached(known, value, () => filesIn(value).map(({ id }) => id));
}

function idsInRun(run: PageRun): string[] {
  return cached(known, run, () => filesIn([run.recording, [...run.trace.spans.values()]]).map(({ id }) => id));
}

/** Ends the tab's loose holds, but for the files that undo could bring back and those of the run that it shows. */
export function keepReleasing(): void {
  setInterval(() => {
    const { flow, past, future } = documentStore.getState();
    // Part by part, since an edit leaves the saved tests as they were, and they are the largest.
    const needed = new Set([flow, ...past, ...future].flatMap((each) => Object.values(each ?? {}).flatMap(idsIn)));
    holdLoosely([...needed].join());
    // Work under way may refer to any file.
    if (wouldLoseWork()) return holdLoosely(looseIds().join());
    const { shown } = runsStore.getState();
    if (shown && looseIds().some((id) => !needed.has(id))) {
      const loose = new Set(looseIds());
      holdLoosely(
        idsInRun(shown)
          .filter((id) => loose.has(id))
          .join(),
      );
    }
    releaseLoose();
  }, everyMs);
}
