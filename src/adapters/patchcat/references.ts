import { tryParseJson, type Json, type Path } from '../../core/json.ts';
import { literalText } from '../../core/references/target.ts';
import { mapStrings, stringsIn } from '../api-import/literal.ts';

/** A PatchCat reference. `whole` means that it is all of its string, and so keeps its value's type. */
export type Reference = { text: string; id: string; path: Path; fallback: Json | undefined; whole: boolean };

/** What a reference becomes: one in Tabloom's syntax, or a value known now. */
export type Rewritten = { reference: string } | { value: Json };

const pattern = /\{\{\s*([\w-]+)\.([\w-]+(?:\.[\w-]+|\.?\[\d+\])*)\s*(?:\|([^}]{0,10000}))?\}\}/g;

export function referencesIn(value: Json): Reference[] {
  return stringsIn(value).flatMap((text) => Array.from(text.matchAll(pattern), toReference));
}

function toReference({ 0: text, 1: id = '', 2: keys = '', 3: written, input }: RegExpExecArray): Reference {
  const path = [...keys.matchAll(/\[(\d+)\]|[\w-]+/g)].map(([key, index]) => (index ? Number(index) : key));
  const whole = input.trim() === text;
  const bare = written?.trim().replace(/^(['"])(.*)\1$/s, '$2');
  const typed = whole && bare ? tryParseJson(bare) : undefined;
  return { text, id, path, whole, fallback: typed === undefined ? bare : typed };
}

/** Rewrites every reference in a value, and escapes all other text. */
export function rewrite(value: Json, translate: (reference: Reference) => Rewritten): Json {
  return mapStrings(value, (text) => {
    let written = '';
    let pending = '';
    let end = 0;
    for (const match of text.matchAll(pattern)) {
      const reference = toReference(match);
      const result = translate(reference);
      if (reference.whole) return 'value' in result ? literal(result.value) : result.reference;
      pending += text.slice(end, match.index);
      end = match.index + match[0].length;
      if ('value' in result) pending += typeof result.value === 'string' ? result.value : JSON.stringify(result.value);
      else {
        // A brace just before a reference would change how it is read.
        written += literalText(pending).replace(/\{$/, constant) + result.reference;
        pending = '';
      }
    }
    pending += text.slice(end);
    return written ? written + literalText(pending) : literal(pending);
  });
}

/** A value in which nothing is read as a reference. */
export function literal(value: Json): Json {
  return mapStrings(value, (text) =>
    /^\$\(\s*['"]/.test(text) ? constant('$') + literalText(text.slice(1)) : literalText(text),
  );
}

/** Text that has no escape of its own, written as an expression. */
function constant(text: string): string {
  return `{{${JSON.stringify(text)}}}`;
}
