import type { Path } from '../json.ts';
import { fromJinja } from '../references/jinja.ts';
import { parseText, referencesIn, quote } from '../references/parse.ts';
import { formatTarget, isUsableId, targetOf, type Reference } from '../references/target.ts';
import { isUnknown, setupOf, type FindPlan, type Plan, type PlanNode } from './plan.ts';

/** A node's name in the place of its id, as in `{{Get order.body}}`. `from` is where the name starts in the text. */
export interface BareName {
  from: number;
  name: string;
  node: PlanNode;
}

/** Cards show references by name, so people write them so too. An id outranks a name, and a name may hold dots. */
export function bareNames(text: string, plan: Plan): BareName[] {
  const { parts, malformed } = parseText(text);
  const paths = parts.flatMap(referencesIn);
  const unknown = paths.filter((path) => !path.byName && isUnknown(path, plan)).map(({ targetStart }) => targetStart);
  const leads = malformed.map(({ start }) => start + 2 + text.slice(start + 2, start + 50).search(/\S|$/));
  const found: BareName[] = [];
  for (const from of [...unknown, ...leads].sort((a, b) => a - b)) {
    const [inner = ''] = /^[^{}\n]*/.exec(text.slice(from, from + 200)) ?? [];
    const starts = [...inner.matchAll(/[\s.[|?),]|$/g)].map(({ index }) => inner.slice(0, index));
    // An id with a hyphen reads as a subtraction, and so needs the name too.
    const nodeOf = (name: string): PlanNode | undefined => plan.byId.get(name) ?? plan.byName.get(name);
    const name = starts.findLast((start) => start && nodeOf(start));
    const node = name && nodeOf(name);
    const last = found.at(-1);
    const isRight = name && plan.byId.has(name) && isUsableId(name);
    if (node && !isRight && !(last && from < last.from + last.name.length)) found.push({ from, name, node });
  }
  return found;
}

/** The text with each bare name written so that it points to its node. */
export function withNamesResolved(text: string, plan: Plan): string {
  return bareNames(text, plan).reduceRight((result, { from, name, node: { node } }) => {
    // A name with quotes would need escapes, which JSON text around it may not allow.
    const byName = node.id.toLowerCase() !== node.name.toLowerCase() && !/['"\\]/.test(node.name);
    const root = formatTarget(byName ? { root: node.name, byName, path: [] } : targetOf(node));
    return result.slice(0, from) + root + result.slice(from + name.length);
  }, text);
}

/** Where a text stands. */
export interface Setting {
  plan: Plan;
  findPlan: FindPlan;
  reader: PlanNode;
}

/** One pair of braces in a form from Jinja, Dify, n8n or version 1, as it is written here. Any other stays as it is. */
export function corrected(braces: string, setting: Setting): string {
  const [, inside] = /^\{\{\s*(.*?)\s*\}\}$/s.exec(braces) ?? [];
  if (inside === undefined) return withNamesResolved(braces, setting.plan);
  const fixed = fromJinja(
    withNamesResolved(
      `{{${fromN8n(fromDify(fromDottedKeys(inside, setting), setting), setting)}}}`,
      setting.plan,
    ).slice(2, -2),
  );
  return fixed === inside ? braces : `{{${fixed}}}`;
}

/**
 * The text with the braces corrected that a problem quotes as `wrong`. Where they are in no foreign form, the path
 * that the problem gives as `correct` takes the place of the quoted one.
 */
export function withCorrected(text: string, wrong: string, setting: Setting, correct?: string): string {
  const { parts, malformed } = parseText(text);
  const placeholders = parts.filter((part) => typeof part !== 'string');
  const isQuoted = (reference: Reference): boolean => quote(reference) === wrong;
  if (correct && corrected(wrong, setting) === wrong)
    return placeholders
      .flatMap(referencesIn)
      .filter(isQuoted)
      .reduceRight((result, reference) => withPath(result, reference, correct), text);
  const quoted = placeholders.filter((part) => referencesIn(part).some(isQuoted));
  const written = [...placeholders, ...malformed].filter(({ start }) => text.startsWith(wrong, start));
  const fixed = [...new Set([...quoted, ...written])]
    .sort((a, b) => b.start - a.start)
    .reduce((result, { start, end }) => {
      const to = text.startsWith(wrong, start) ? Math.max(end, start + wrong.length) : end;
      return result.slice(0, start) + corrected(text.slice(start, to), setting) + result.slice(to);
    }, text);
  // n8n marks a value that holds expressions with a leading `=`.
  return text.startsWith('={{') && /\$json|\.json\b/.test(wrong) && fixed !== text ? fixed.slice(1) : fixed;
}

/** The text with the path of `braces` in the place of a reference's own. */
function withPath(text: string, { inner, root, start, targetStart, targetEnd }: Reference, braces: string): string {
  const path = (inner?.shorthand ? `${root}: ` : '') + braces.slice(2, -2);
  return text.slice(0, targetStart) + (!inner && start === targetStart ? braces : path) + text.slice(targetEnd);
}

/** Jinja and version 1 write any key after a dot, as in `order.lines.0` or `page.headers.content-type`. */
function fromDottedKeys(text: string, { plan }: Setting): string {
  if (!/^\w+(?:\.(?:\d+|[A-Za-z_]\w*(?:-[A-Za-z]\w*)*))+$/.test(text)) return text;
  // A hyphen before a node's id is a subtraction.
  if (
    text
      .split('-')
      .slice(1)
      .some((after) => plan.byId.has(after.split('.')[0] ?? ''))
  )
    return text;
  const [root = '', ...keys] = text.split('.');
  return formatTarget({ root, byName: false, path: keys.map((key) => (/^\d+$/.test(key) ? Number(key) : key)) });
}

function fromDify(text: string, { plan }: Setting): string {
  const [root = '', ...path] = /^#(.+)#$/.exec(text)?.[1]?.split('.') ?? [];
  const chat = plan.triggers.find(({ kind }) => kind.trigger.by === 'chat');
  if (text === '#sys.query#' && chat) return formatTarget(targetOf(chat.node, ['message']));
  const source = plan.byId.get(root) ?? plan.byName.get(root);
  return root ? formatTarget(source ? targetOf(source.node, path) : { root, byName: !isUsableId(root), path }) : text;
}

/** n8n's `$json` is the data of the node before, which here may lie one level down in its output. */
function fromN8n(text: string, { plan, findPlan, reader }: Setting): string {
  const forms =
    /(?:\$json|\$input\.(?:item|first\(\))\.json|\$\((['"])(.+?)\1\)\.(?:item|first\(\))\.json|\$node\[(['"])(.+?)\3\]\.json)\b(?=\.(\w+)|)/g;
  return text.replace(forms, (written, _a, called?: string, _b?: string, indexed?: string, key?: string) => {
    const name = called ?? indexed;
    const source = name === undefined ? nodeBefore(reader) : plan.byName.get(name);
    if (!source)
      return name === undefined && reader.callers.some(({ kind }) => kind?.uses === 'body') ? 'inputs.item' : written;
    const outputs = source.kind?.outputs?.(setupOf(source, findPlan))?.map((slot) => slot.name) ?? [];
    const path: Path = outputs.includes(key ?? '') ? [] : outputs.filter((each) => each === 'body' || each === 'data');
    return formatTarget(targetOf(source.node, path.slice(0, 1)));
  });
}

/** The one node whose data comes in. A branching node only routes. */
function nodeBefore(reader: PlanNode, depth = 0): PlanNode | undefined {
  const [source, other] = new Set(reader.incoming.map(({ from }) => from));
  if (other || depth > 100) return undefined;
  return source?.kind?.branching ? nodeBefore(source, depth + 1) : source;
}
