import { Composer, CST, Document, isMap, isNode, isScalar, isSeq, Pair, Parser, Scalar, visit, type Node } from 'yaml';
import { isObject, objectOf, own, type Json } from '../../../core/json.ts';
import { dialect, parseYaml } from './parse.ts';

const style = { lineWidth: 0, doubleQuotedAsJSON: true };
/** Longer text goes on lines of its own, where it needs no quotes. */
const longestInline = 60;
/** Block text cannot hold control characters, and blank space at its ends is easily lost. */
const fitsBlock = (text: string): boolean => /^\S(?:[^]*\S)?\n?$/.test(text) && !/[^\P{C}\n\t\u200d]/u.test(text);
const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function nodeOf(value: Json, document: Document, inBlock = true): Node {
  const node = document.createNode(value, { aliasDuplicateObjects: false });
  visit(node, {
    Scalar(place, scalar) {
      const { value: part } = scalar;
      // Written as bare digits, a very large number would be read back as text.
      if (typeof part === 'number' && Number.isInteger(part) && !Number.isSafeInteger(part))
        scalar.minFractionDigits = 1;
      if (typeof part !== 'string') return;
      const isBlock = inBlock && place !== 'key' && (part.includes('\n') || part.length > longestInline);
      if (isBlock && fitsBlock(part)) scalar.type = Scalar.BLOCK_LITERAL;
      else if (/\p{C}|^<</u.test(part)) scalar.type = Scalar.QUOTE_DOUBLE;
    },
    Map(_place, map) {
      // Positions and edges take a line each.
      const keys = map.items.map(({ key }) => String(key)).join();
      const isShort = map.items.every(
        ({ value: part }) => isScalar(part) && String(part.value).length <= longestInline,
      );
      if (/^(?:x,y|from,to(?:,port)?)$/.test(keys) && isShort) map.flow = true;
    },
  });
  return node;
}

/** YAML that reads back as this data. `comment` goes at its top. */
export function writeYaml(data: Json, comment?: string): string {
  const document: Document = new Document(null, dialect);
  document.contents = nodeOf(data, document);
  const head = comment ? `# ${comment}\n` : '';
  const text = head + document.toString(style);
  if (reads(text, (read) => same(read, data))) return text;
  // Quotes hold anything.
  document.contents = nodeOf(data, document, false);
  return head + document.toString({ ...style, defaultStringType: 'QUOTE_DOUBLE' });
}

function reads(text: string, isRight: (data: Json) => boolean): boolean {
  try {
    return isRight(parseYaml(text));
  } catch {
    return false;
  }
}

/**
 * Changes a text that means `before` so that it means `after`, keeping its comments and its author's style. `meaningOf`
 * fills in what a text may leave out. Undefined if that cannot be done, as when a changed part has an alias.
 */
export function editYaml(original: string, after: Json, meaningOf = (data: Json): Json => data): string | undefined {
  const before = meaningOf(parseYaml(original));
  if (same(before, after)) return original;
  const tokens = [...new Parser().parse(original.replaceAll('\r\n', '\n'))];
  const [document] = new Composer({ ...dialect, keepSourceTokens: true }).compose(tokens);
  if (!document) return undefined;
  const edited: Document = document;
  edited.contents = patch(edited.contents, before, after, edited);
  // If only words changed, the tokens give every other byte as it was. The document tidies spaces and indents.
  const writers = [() => tokens.map(CST.stringify).join(''), () => edited.toString(style)];
  for (const write of writers) {
    try {
      const text = write();
      if (same(meaningOf(parseYaml(text)), after))
        return original.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
    } catch {
      // The next way may do.
    }
  }
  return undefined;
}

function patch(node: unknown, before: Json | undefined, after: Json, document: Document): Node {
  if (isNode(node) && same(before, after)) return node;
  if (isMap(node) && isObject(before) && isObject(after) && node.items.length > 0) {
    const pairs = new Map(node.items.map((pair) => [String(pair.key), pair]));
    for (const key in before) if (!Object.hasOwn(after, key)) pairs.delete(key);
    for (const [key, value] of Object.entries(after)) {
      if (same(own(before, key), value)) continue;
      const pair = pairs.get(key) ?? new Pair(nodeOf(key, document, false));
      pair.value = patch(pair.value, own(before, key), value, document);
      pairs.set(key, pair);
    }
    node.items = [...pairs.values()];
    const order = Object.keys(after);
    if (
      !same(
        order,
        Object.keys(before).filter((key) => order.includes(key)),
      )
    )
      node.items.sort((a, b) => order.indexOf(String(a.key)) - order.indexOf(String(b.key)));
    return node;
  }
  if (isSeq(node) && Array.isArray(before) && Array.isArray(after) && node.items.length > 0) {
    const { items } = node;
    const keyOf = (item: Json): string => JSON.stringify(objectOf(item).id ?? item);
    const places = new Map(before.map((item, index) => [keyOf(item), index]));
    const found = after.map((item) => {
      const index = places.get(keyOf(item));
      places.delete(keyOf(item));
      return index;
    });
    const taken = new Set(found);
    node.items = after.map((item, place) => {
      const index = found[place] ?? (taken.has(place) ? -1 : place);
      return patch(items[index], before[index], item, document);
    });
    return node;
  }
  const fresh = nodeOf(after, document);
  if (isScalar(node) && isScalar(fresh) && typeof after === 'string' && typeof before === 'string') {
    if (node.srcToken) CST.setScalarValue(node.srcToken, after, { afterKey: true });
    if (node.type === Scalar.BLOCK_LITERAL && fitsBlock(after)) fresh.type = node.type;
  }
  if (!isNode(node)) return fresh;
  return Object.assign(fresh, {
    comment: node.comment,
    commentBefore: node.commentBefore,
    spaceBefore: node.spaceBefore,
  });
}
