import type { CredentialRef } from '../../core/engine/host.ts';
import { namer } from '../../core/flow/edits/names.ts';
import { sentAlike } from './credential-uses.ts';
import type { SavedCredential } from './store.ts';

/** A name that none of the items has, or had and still answers to. */
export function freeName(wanted: string, items: { name: string; formerNames?: string[] }[], separator = ' '): string {
  const taken = items.flatMap(({ name, formerNames = [] }) => [name, ...formerNames]);
  return namer(taken, separator)(wanted);
}

/** For an imported credential with no value. It shares a stored one's name only if that is sent there in the same way. */
export function freeCredentialName(
  wanted: CredentialRef,
  origin: string | undefined,
  stored: SavedCredential[],
): string {
  const fits = (each: SavedCredential): boolean =>
    each.name.startsWith(wanted.name) &&
    sentAlike(each, wanted) &&
    origin !== undefined &&
    each.origins.includes(origin);
  return stored.find(fits)?.name ?? freeName(wanted.name, stored, '_');
}
