import { namer } from '../../core/flow/edits/names.ts';

/** A name that none of the items has, or had and still answers to. */
export function freeName(wanted: string, items: { name: string; formerNames?: string[] }[], separator = ' '): string {
  const taken = items.flatMap(({ name, formerNames = [] }) => [name, ...formerNames]);
  return namer(taken, separator)(wanted);
}
