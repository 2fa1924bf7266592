import { findSuspects, replaceSuspects, type Suspect } from '../../adapters/secrets/suspects.ts';
import type { Path } from '../../core/json.ts';
import { redactedMark } from '../../core/references/redactions.ts';
import { storedSecrets } from '../../workspace/settings/stored-secrets.ts';

/** A suspect, as the user is asked about it. */
export interface Place extends Suspect {
  /** `request`: a credential can stand there. `text`: the rest of what an author wrote. `record`: what runs left. */
  sort: 'request' | 'text' | 'record';
  /** In the user's terms, such as "Refunds › Get order › Headers". */
  where: string;
  /** What the user knows the value by. Empty if only its shape gave it away. */
  name: string;
  replacement: string;
}

export type Locate = (suspect: Suspect) => Pick<Place, 'sort' | 'where'> & Partial<Pick<Place, 'replacement'>>;

/** The settings must have been read, or no stored secret is found. */
export function findPlaces(value: unknown, locate: Locate): Place[] {
  const suspects = findSuspects(value, storedSecrets());
  // A token is `access_token` in one place and `Authorization` in the next, and needs one name for both.
  const labels = new Map(suspects.toReversed().flatMap(({ value, label }) => (label ? [[value, label]] : [])));
  return suspects.map((suspect) => ({
    ...suspect,
    name: suspect.stored ?? labels.get(suspect.value) ?? '',
    replacement: redactedMark,
    ...locate(suspect),
  }));
}

export function inRecord(...where: (string | undefined)[]): ReturnType<Locate> {
  return { sort: 'record', where: trail(...where) };
}

export function trail(...steps: (string | undefined)[]): string {
  return steps.filter(Boolean).join(' › ');
}

/** Places with the same key are one question. Runs leave many tokens of one name, which are decided together. */
export function keyOf({ sort, where, name, value, strong, stored }: Place): string {
  return JSON.stringify([sort, where, name, sort === 'record' ? [strong, stored] : value]);
}

export function replacePlaces<T>(value: T, places: readonly Place[]): T {
  return replaceSuspects(value, places, (place) => (place as Place).replacement);
}

/** The places under a path, as if the value there had been searched alone. */
export function placesUnder(places: readonly Place[], prefix: Path): Place[] {
  return places
    .filter(({ path }) => prefix.every((key, index) => key === path[index]))
    .map((place) => ({ ...place, path: place.path.slice(prefix.length) }));
}
