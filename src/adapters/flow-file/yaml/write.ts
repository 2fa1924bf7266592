import { Document, isCollection, isPair, isScalar, Scalar, visit } from 'yaml';
import type { Json } from '../../../core/json.ts';
import { dialect, parseYaml } from './parse.ts';

const style = { lineWidth: 0, doubleQuotedAsJSON: true };
/** Longer text goes on lines of its own, where it needs no quotes. */
const longestInline = 60;
/** Prompts and code do so however short they are. */
const blockKeys = new Set(['prompt', 'systemPrompt', 'template', 'code']);

export const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Block text cannot hold control characters, nor every mix of blank space at its ends. */
function fitsBlock(text: string): boolean {
  if (!text.trim() || /[^\P{C}\n\t\u200d]/u.test(text)) return false;
  if (/^\S(?:[^]*\S)?\n?$/.test(text)) return true;
  const block = Object.assign(new Scalar(text), { type: Scalar.BLOCK_LITERAL });
  const trial = new Document({ text: block }, dialect).toString(style);
  return reads(trial, (read) => same(read, { text }));
}

interface Layout {
  /** On one line, for a place between brackets. */
  inline?: boolean;
  /** For a value that is text, where it can be written so. */
  type?: Scalar.Type;
  indent?: number;
}

function documentOf(data: Json, { inline, type }: Layout = {}): Document {
  const document = new Document(data, { ...dialect, aliasDuplicateObjects: false });
  visit(document, {
    Scalar(place, scalar, path) {
      const { value } = scalar;
      // Written as bare digits, a very large number would be read back as text.
      if (typeof value === 'number' && Number.isInteger(value) && !Number.isSafeInteger(value))
        scalar.minFractionDigits = 1;
      if (typeof value !== 'string') return;
      const pair = path.at(-1);
      const isLong = value.includes('\n') || value.length > longestInline;
      const usual = isLong || (isPair(pair) && blockKeys.has(String(pair.key))) ? Scalar.BLOCK_LITERAL : undefined;
      const wanted = place === 'key' ? undefined : (type ?? usual);
      if (wanted === Scalar.BLOCK_LITERAL && !inline && fitsBlock(value)) scalar.type = wanted;
      else if (/\p{C}|^<</u.test(value)) scalar.type = Scalar.QUOTE_DOUBLE;
      else if (wanted !== Scalar.BLOCK_LITERAL) scalar.type = wanted;
    },
    Map(_place, map) {
      // Positions and edges take a line each.
      const keys = map.items.map(({ key }) => String(key)).join();
      const isShort = map.items.every(({ value }) => isScalar(value) && String(value.value).length <= longestInline);
      if (/^(?:x,y|from,to(?:,port)?)$/.test(keys) && isShort) map.flow = true;
    },
  });
  if (inline && isCollection(document.contents)) document.contents.flow = true;
  return document;
}

/** YAML that reads back as this data. `comment` goes at its top. */
export function writeYaml(data: Json, comment?: string): string {
  const head = comment ? `# ${comment}\n` : '';
  const text = head + documentOf(data).toString(style);
  if (reads(text, (read) => same(read, data))) return text;
  // Quotes hold anything.
  return head + documentOf(data, { type: Scalar.QUOTE_DOUBLE }).toString({ ...style, defaultKeyType: 'QUOTE_DOUBLE' });
}

/** One item of a map, or without a key of a list: its lines, or what stands between the brackets. */
export function writeItem(key: string | undefined, value: Json, layout: Layout = {}): string {
  const document = documentOf(key === undefined ? [value] : { [key]: value }, layout);
  const text = document.toString({ ...style, indent: layout.indent ?? 2 });
  return layout.inline ? text.trim().slice(1, -1).trim() : text;
}

export function reads(text: string, isRight: (data: Json) => boolean): boolean {
  try {
    return isRight(parseYaml(text));
  } catch {
    return false;
  }
}
