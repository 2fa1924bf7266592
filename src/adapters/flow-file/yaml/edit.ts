/* Edits YAML as text: each item that has not changed keeps its bytes, and so its comments and its author's style. */
import { isAlias, isCollection, isMap, isScalar, parseDocument, Scalar, visit } from 'yaml';
import type { Pair, ParsedNode, YAMLMap, YAMLSeq } from 'yaml';
import { isObject, listOf, objectOf, own, type Json, type JsonObject } from '../../../core/json.ts';
import { dialect, parseYaml } from './parse.ts';
import { reads, same, writeItem } from './write.ts';

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;
/** An item of a collection as it is to be. `place` is where the text has it, if it does, and `key` is a map's. */
type Item = { place?: number; key?: string; before?: Json; after?: Json };

/**
 * Changes a text so that it means `after`. `meaningOf` fills in what a text may leave out. Undefined if the text's
 * layout does not allow that.
 */
export function editYaml(original: string, after: Json, meaningOf = (data: Json): Json => data): string | undefined {
  const before = meaningOf(parseYaml(original));
  if (same(before, after)) return original;
  const text = original.replace(/\r\n?/g, '\n').replace(/(?<!\n)$/, '\n');
  const root = parseDocument(text, dialect).contents;
  if (!fits(root, before, after)) return undefined;
  // An alias must be written out once its anchor has changed or gone.
  for (const keepsAliases of [true, false]) {
    const editor = new Editor(text, keepsAliases);
    const middle = editor.collection(root, before, after);
    const edited = text.slice(0, root.range[0]) + middle + text.slice(editor.endOf(root));
    if (reads(edited, (data) => same(meaningOf(data), after)))
      return original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
  }
  return undefined;
}

/** Whether a node can be edited item by item. */
function fits(node: unknown, before: Json | undefined, after: Json): node is Collection {
  const isAlike = isMap(node) ? isObject : Array.isArray;
  if (!isCollection(node) || node.items.length === 0 || !isAlike(before) || !isAlike(after)) return false;
  return itemsOf(node as Collection, before, after).length > 0;
}

function itemsOf(node: Collection, before: Json | undefined, after: Json): Item[] {
  if (!isMap(node)) return listItems(listOf(before), listOf(after));
  const keys = node.items.map(({ key }) => String(key));
  return mapItems(keys, objectOf(before), objectOf(after));
}

function mapItems(written: string[], before: JsonObject, after: JsonObject): Item[] {
  const order = Object.keys(after);
  const keys = written.filter((key) => Object.hasOwn(after, key) || !Object.hasOwn(before, key));
  const shared = (one: JsonObject, other: JsonObject): string[] =>
    Object.keys(one).filter((key) => Object.hasOwn(other, key));
  if (!same(shared(before, after), shared(after, before))) keys.sort((a, b) => order.indexOf(a) - order.indexOf(b));
  let next = 0;
  for (const key of order) {
    // A name that is left out follows the id, so it is written when that changes.
    const isImplied = same(own(before, key), after[key]) && (key !== 'name' || before.id === after.id);
    if (keys.includes(key)) next = keys.indexOf(key) + 1;
    else if (!isImplied) keys.splice(next++, 0, key);
  }
  return keys.map((key) => {
    const place = written.includes(key) ? written.indexOf(key) : undefined;
    return { place, key, before: own(before, key), after: own(after, key) };
  });
}

/** An item is known by its id, or else its value, or else its place. */
function listItems(before: Json[], after: Json[]): Item[] {
  const identify = (item: Json): string => JSON.stringify(objectOf(item).id ?? item);
  const places = new Map(before.map((item, index) => [identify(item), index]));
  const found = after.map((item) => {
    const place = places.get(identify(item));
    places.delete(identify(item));
    return place;
  });
  const taken = new Set(found);
  return after.map((item, index) => {
    const place = found[index] ?? (taken.has(index) || index >= before.length ? undefined : index);
    return { place, before: before[place ?? -1], after: item };
  });
}

/** The nodes that each item starts and ends with. They are one in a list, and in a map the key and its value. */
function partsOf({ items }: Collection): { first: ParsedNode; last: ParsedNode }[] {
  return items.map((item: ParsedNode | Pair<ParsedNode, ParsedNode | null>) =>
    'key' in item ? { first: item.key, last: item.value ?? item.key } : { first: item, last: item },
  );
}

function hasAlias(node: ParsedNode): boolean {
  let found = false;
  visit(node, (_key, part) => void (found ||= isAlias(part)));
  return found;
}

class Editor {
  constructor(
    private readonly text: string,
    private readonly keepsAliases: boolean,
  ) {}

  /** The new text for a collection, from its start to `endOf` it. */
  collection(node: Collection, before: Json | undefined, after: Json): string {
    const items = itemsOf(node, before, after);
    return node.flow ? this.bracketed(node, items) : this.block(node, items);
  }

  /** A block ends with its last item's line. Comments below that belong to what follows. */
  endOf(node: ParsedNode): number {
    const last = isCollection(node) && !node.flow && partsOf(node).at(-1)?.last;
    return last ? this.text.indexOf('\n', this.endOf(last) - 1) + 1 : node.range[1];
  }

  private stays(node: ParsedNode, { before, after }: Item): boolean {
    return after === undefined || (same(before, after) && (this.keepsAliases || !hasAlias(node)));
  }

  private block(node: Collection, items: Item[]): string {
    const { text } = this;
    const [start] = node.range;
    const margin = ' '.repeat(text.slice(text.lastIndexOf('\n', start) + 1, start).replace('\ufeff', '').length);
    const parts = partsOf(node);
    const ends = parts.map(({ last }) => text.indexOf('\n', this.endOf(last) - 1) + 1);
    const lines = items.map((item) => {
      const { place = -1, key, before, after = null } = item;
      const value = parts[place]?.last;
      if (!value) return indented(writeItem(key, after), margin);
      // The first item may share its line with a dash, so it is given the margin that the others have.
      const upTo = (end: number | undefined): string =>
        place === 0 ? margin + text.slice(start, end) : text.slice(ends[place - 1], end);
      if (this.stays(value, item)) return upTo(ends[place]);
      const rest = text.slice(this.endOf(value), ends[place]);
      // Brackets cannot hold block text.
      if (fits(value, before, after) && !(value.flow && countLines(after) > countLines(before)))
        return upTo(value.range[0]) + this.collection(value, before, after) + rest;

      const above = /^(?:[ \t]*(?:#.*)?\n)*/.exec(upTo(ends[place]))?.[0] ?? '';
      const [, remark = rest.trimEnd(), indent] = /^[|>]\S*(.*)\n+( *)/.exec(text.slice(...spanOf(value))) ?? [];
      const depth = (indent?.length ?? 0) - margin.length;
      const fresh = writeItem(key, after, { type: styleOf(value, after), indent: key && depth > 0 ? depth : 2 });
      return above + indented(fresh, margin).replace('\n', () => `${remark}\n`);
    });
    return lines.join('').trimStart();
  }

  private bracketed(node: Collection, items: Item[]): string {
    const { text } = this;
    const parts = partsOf(node);
    const starts = parts.map(({ first }) => first.range[0]);
    const ends = parts.map(({ last }) => last.range[1]);
    const opening = text.slice(node.range[0], starts[0]);
    const comma = `,${/\n *$/.exec(opening)?.[0] ?? ' '}`;
    const written = items.map((item, index) => {
      const { place = -1, key, before, after = null } = item;
      const gap = index === 0 ? '' : place > 0 ? text.slice(ends[place - 1], starts[place]) : comma;
      const value = parts[place]?.last;
      if (!value) return gap + writeItem(key, after, { inline: true });
      if (this.stays(value, item)) return gap + text.slice(starts[place], ends[place]);
      if (fits(value, before, after))
        return gap + text.slice(starts[place], value.range[0]) + this.collection(value, before, after);
      return gap + writeItem(key, after, { inline: true, type: styleOf(value, after) });
    });
    return opening + written.join('') + text.slice(ends.at(-1), node.range[1]);
  }
}

const spanOf = ({ range }: ParsedNode): [number, number] => [range[0], range[1]];
const countLines = (value: Json | undefined): number => JSON.stringify(value ?? null).split('\\n').length;
const indented = (lines: string, margin: string): string => lines.replace(/(?<=^|\n)(?=[^\n])/g, margin);

/** Block text stays block text, and a line keeps its quotes for as long as it is one line. */
function styleOf(node: ParsedNode, after: Json): Scalar.Type | undefined {
  if (!isScalar(node) || typeof node.value !== 'string' || !node.value || typeof after !== 'string') return undefined;
  if (node.type === Scalar.BLOCK_LITERAL || node.type === Scalar.BLOCK_FOLDED) return Scalar.BLOCK_LITERAL;
  return after.includes('\n') ? undefined : node.type;
}
