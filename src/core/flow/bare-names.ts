import { formatTarget } from '../references/parse.ts';
import type { Plan } from './plan.ts';

/** A node's name in the place of its id, as in `{{Get order.body}}`. `from` is where the name starts in the text. */
export interface BareName {
  open: number;
  from: number;
  name: string;
  id: string;
}

const reserved = ['inputs', 'caller', 'credentials'];

/** Cards show references in this form, so people write it too. An id outranks a name, and a name may hold dots. */
export function bareNames(text: string, plan: Plan): BareName[] {
  return [...text.matchAll(/(?<!\\)(\{\{\s*)([^{}\n]{1,200})/g)].flatMap(
    ({ index: open, 1: lead = '', 2: inner = '' }) => {
      const starts = [...inner.matchAll(/[.[|]|$/g)].map(({ index }) => inner.slice(0, index).trimEnd());
      const [root = ''] = starts;
      if (plan.byId.has(root) || reserved.includes(root)) return [];
      const node = starts.flatMap((name) => plan.byName.get(name)?.node ?? []).at(-1);
      return node?.name ? { open, from: open + lead.length, name: node.name, id: node.id } : [];
    },
  );
}

/** The text with each bare name written so that it points to its node. */
export function withNamesResolved(text: string, plan: Plan): string {
  return bareNames(text, plan).reduceRight((result, { from, name, id }) => {
    // A name with quotes would need escapes, which JSON text around it may not allow.
    const byName = id.toLowerCase() !== name.toLowerCase() && !/['"\\]/.test(name);
    const root = formatTarget({ root: byName ? name : id, byName, path: [] });
    return result.slice(0, from) + root + result.slice(from + name.length);
  }, text);
}
