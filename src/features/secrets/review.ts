import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { currentSettings } from '../../workspace/settings/store.ts';
import { openOverlay } from '../editor/index.ts';
import { placesInFile, replaceInFile } from './file-places.ts';
import { t } from './messages.ts';
import { findPlaces, inRecord, keyOf, replacePlaces, type Place } from './places.ts';

export type Purpose = 'export' | 'link' | 'folder' | 'backup' | 'test' | 'record';

/** Gives the places to replace, or undefined if the user backed out. */
export type Choose = (places: Place[], purpose: Purpose) => Promise<Place[] | undefined>;

/** With nothing found, it asks nothing. */
export const askUser: Choose = async (places, purpose) => {
  if (places.length === 0) return [];
  const keys = await openOverlay(async () => (await import('./review-dialog.tsx')).ReviewDialog, { places, purpose });
  return keys && places.filter((place) => keys.has(keyOf(place)));
};

/** A conversation, a trace or a batch's results as it may leave the page. Undefined if the user backed out. */
export async function reviewRecord<T>(
  value: T,
  what: 'conversation' | 'trace' | 'batch',
  choose = askUser,
): Promise<T | undefined> {
  await currentSettings();
  const replaced = await choose(
    findPlaces(value, () => inRecord(t(what))),
    'record',
  );
  return replaced && replacePlaces(value, replaced);
}

/** Copying cannot wait for an answer, so the nodes go whole and the user is told. */
export function warnOfCopiedSecrets(file: FlowFile): void {
  const places = placesInFile(file).filter(({ strong }) => strong);
  const where = [...new Set(places.map((place) => place.where))].slice(0, 3).join('; ');
  if (where) toast(t('copied', { where }), { tone: 'warning' });
}

/** A copy of the file as it may leave the page. Undefined if the user backed out. */
export async function reviewFile(
  file: FlowFile,
  purpose: 'export' | 'link' | 'folder',
  choose = askUser,
): Promise<FlowFile | undefined> {
  await currentSettings();
  const replaced = await choose(placesInFile(file), purpose);
  if (!replaced || replaced.length === 0) return replaced && file;
  const reviewed = replaceInFile(file, replaced);
  const [main, ...subflows] = reviewed.flows;
  if (!main.tests) return reviewed;
  const tests = await (await import('./saved-tests.ts')).mendTests(file, reviewed, replaced);
  return tests && { ...reviewed, flows: [{ ...main, tests } satisfies Flow, ...subflows] };
}
