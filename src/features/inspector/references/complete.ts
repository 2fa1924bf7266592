import { isFile } from '../../../core/files/file.ts';
import { fileParts, type Slot } from '../../../core/flow/json-schema.ts';
import { isObject, type Path } from '../../../core/json.ts';
import { formatTarget, isReference, parseText, type Target } from '../../../core/references/parse.ts';
import { peek } from '../../../core/references/resolve.ts';
import type { Completions } from '../../../ui/code-editor/props.ts';
import { t } from '../../forms/index.ts';
import { t as referenceTexts } from './messages.ts';
import { methodsOf, type ValueKind } from './methods.ts';
import { startOf } from './preview.ts';
import { distinct, typeOfValue, type Source, type Sources } from './sources.ts';

interface Candidate {
  target: Target;
  label: string;
  type: Slot['type'];
}

const mostOptions = 80;
const namedStart = /\$\((?:[^()\n]*|[^()\n]*\)[.[][^\s{}|]*)$/;
/** Braces that so far hold only a path, or the start of a node's name. */
const simple = /^\s*(?:\$\([^()]*\)?)?(?:[\p{L}\p{N}_$. ]|\[[^\]]*\])*$/u;
/** What is left of the reference after the cursor: up to its braces, or up to where an expression goes on. */
const remainder = /^[\p{L}\p{N}_$'")]*(?:\s*\}\})?/u;

/** Completes what the cursor is in, if `{{` or `$(` opened it. */
export function completeReference(before: string, after: string, sources: Sources): Completions | undefined {
  const open = parseText(before).malformed.findLast(({ start, end }) => end === start + 2)?.start;
  const braced = open !== undefined && !before.includes('}}', open);
  const from = braced ? open + before.slice(open + 2).search(/[^{]|$/) : before.search(namedStart);
  if (from < 0) return undefined;
  const typed = before.slice(braced ? from + 2 : from).trimStart();
  if (braced && !simple.test(typed)) return completeExpression(before, from + 2, sources);

  const rest = (braced ? remainder : /^['"]?\)/).exec(after)?.[0] ?? '';
  const goesOn = braced && !rest.endsWith('}}') && /^(?:(?!\{\{).)*\}\}/.test(after);
  const close = goesOn ? '' : '}}';
  const credentials = sources
    .credentialsAfter(before.slice(0, from))
    .map((name): Candidate => ({
      target: { root: 'credentials', byName: false, path: [name] },
      label: `credentials.${name}`,
      type: undefined,
    }))
    .filter(({ label }) => includes(label, typed.trim()));
  const byName = typed.startsWith('$(');
  const candidates = [...(partsAfterDot(typed, sources) ?? matching(typed, sources, byName)), ...credentials];
  const options = candidates.slice(0, mostOptions).map((candidate) => ({
    ...describe(candidate, sources),
    apply: `{{${formatTarget(candidate.target)}${close}`,
  }));
  // A method is seldom the end of an expression, so it leaves the braces as they are.
  const others = [...methodsAfterDot(typed, sources), ...nowFor(typed)].map((option) => ({
    ...option,
    apply: `{{${typed.replace(/[\w$]*$/, '')}${option.apply}${rest.endsWith('}}') ? '}}' : ''}`,
  }));
  const to = before.length + (braced && !goesOn && !rest.endsWith('}}') ? 0 : rest.length);
  return { from, to, options: [...options, ...others], filter: false };
}

type Option = Completions['options'][number];

const step = String.raw`\??\.[\p{L}\p{N}_$]*|\[[^[\]]*\]|\((?:[^()]|\([^()]*\))*\)`;
const chainAtEnd = new RegExp(
  String.raw`(?<![\p{L}\p{N}_$.])(?:\$\(['"][^'"()]*$|[\p{L}_$][\p{L}\p{N}_$]*(?:${step})*$)`,
  'u',
);
const wordAtEnd = /[\p{L}\p{N}_$]*$/u;

/** Inside JavaScript, only the name or the path at the cursor is replaced. */
function completeExpression(before: string, start: number, sources: Sources): Completions | undefined {
  const code = before.slice(Math.max(start, before.length - 500));
  const [chain] = chainAtEnd.exec(code) ?? [];
  if (!chain) return undefined;
  const lead = code.slice(0, -chain.length);
  const isInText = /['"]/.test(lead.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, ''));
  const [word = ''] = wordAtEnd.exec(chain) ?? [];
  if (isInText || (!word && /[)\]]$/.test(chain))) return undefined;

  const head = chain.slice(0, chain.length - word.length);
  if (!head.endsWith('.')) {
    // A function's own parameter must not be replaced by a field that holds its letters.
    if (new RegExp(String.raw`(?<![\w$.])${word.replaceAll('$', '\\$')}\b[\w\s,)]*=>`).test(lead)) return undefined;
    const found = matching(chain, sources, chain.startsWith('$(')).slice(0, mostOptions);
    const options = found.map((each) => ({ ...describe(each, sources), apply: formatTarget(each.target) }));
    return { from: before.length - chain.length, options: [...options, ...nowFor(chain)], filter: false };
  }
  const path = pathOf(chain, lead);
  const parts = (partsAfterDot(path, sources) ?? []).slice(0, mostOptions).map((each) => {
    const key = formatTarget({ root: '', byName: false, path: each.target.path.slice(-1) });
    return { ...describe(each, sources), apply: head.endsWith('?.') && !key.startsWith('.') ? `.${key}` : key };
  });
  const methods = methodsAfterDot(path, sources).map((option) => ({ ...option, apply: `.${option.apply}` }));
  return { from: before.length - word.length - 1, options: [...parts, ...methods], filter: false };
}

/** The path of a value like the chain's: in `list.filter(…).map(item => item.`, that of the list's first item. */
function pathOf(chain: string, lead: string): string {
  const [name = ''] = /^\w*/.exec(chain) ?? [];
  const call = [...lead.matchAll(new RegExp(String.raw`\??\.\w+\(\s*\(?\s*${name}\b[^=()]*\)?\s*=>`, 'g'))].at(-1);
  const outer = lead.slice(0, call?.index);
  const [list] = (name && call && chainAtEnd.exec(outer)) || [];
  const path = list ? `${pathOf(list, outer.slice(0, -list.length))}[0]${chain.slice(name.length)}` : chain;
  return path
    .replace(
      /\??\.(filter|slice|toSorted|toReversed|sort|reverse|find|at)\((?:[^()]|\([^()]*\))*\)/g,
      (_call, method) => (method === 'find' || method === 'at' ? '[0]' : ''),
    )
    .replace(/\?\.(?!\[)/g, '.');
}

function methodsAfterDot(path: string, sources: Sources): Option[] {
  const [, head, start = ''] = /^(.*?)\??\.(\w*)$/s.exec(path) ?? [];
  return methodsOf(head ? kindOf(head, sources) : undefined)
    .filter(([written]) => written.toLowerCase().startsWith(start.toLowerCase()))
    .map(([written]) => ({ label: written.replace(/\(.*/, '()'), detail: referenceTexts('method'), apply: written }));
}

function kindOf(path: string, sources: Sources): ValueKind {
  if (path === '$now') return 'date';
  const [, head, method] = /^(.*)\.(\w+)\((?:[^()]|\([^()]*\))*\)$/s.exec(path) ?? [];
  if (head) return methodsOf(kindOf(head, sources)).find(([written]) => written.startsWith(`${method}(`))?.[1];
  const [target] = parseText(`{{${path}}}`).parts;
  const source = isReference(target) ? sources.find(target) : undefined;
  return source && isReference(target)
    ? (slotAt(source, target.path)?.type ?? typeOfValue(peek(target, sources)))
    : undefined;
}

function nowFor(typed: string): Option[] {
  return typed && '$now'.startsWith(typed) ? [{ label: '$now', detail: referenceTexts('now'), apply: '$now.' }] : [];
}

/** Completes `inputs` and its parts in JavaScript. */
export function completeCode(before: string, sources: Sources): Completions | undefined {
  const [typed] = /(?<![\w$.])(?:inputs(?:\.[\p{L}\p{N}_$]*|\[\d+\])+|in\w*)$/u.exec(before.slice(-300)) ?? [];
  if (!typed) return undefined;
  const from = before.length - typed.length;
  if ('inputs'.startsWith(typed))
    return typed.length > 2 ? { from, options: [{ label: 'inputs', apply: 'inputs.' }] } : undefined;
  const options = partsAfterDot(typed, sources)?.map((candidate) => ({
    ...describe(candidate, sources),
    apply: formatTarget(candidate.target),
  }));
  return options && { from, options: options.slice(0, mostOptions), filter: false };
}

function describe({ target, label, type }: Candidate, sources: Sources): Completions['options'][number] {
  const value = peek(target, sources);
  const known = type ?? typeOfValue(value);
  const text = value === undefined ? '' : startOf(value).replace(/\s+/g, ' ');
  const short = text.length > 24 ? `${text.slice(0, 24)}…` : text;
  const detail = [known && t(known), short].filter(Boolean).join(' · ');
  return { label, detail, info: short === text ? undefined : text };
}

function includes(text: string, part: string): boolean {
  return text.toLowerCase().includes(part.toLowerCase());
}

/** For `node.path.par`: the parts of `node.path` that match `par`. */
function partsAfterDot(typed: string, sources: Sources): Candidate[] | undefined {
  const [, head, start = ''] = /^(.*)\.([^.\]'"]*)$/.exec(typed) ?? [];
  const [target] = head ? parseText(`{{${head}}}`).parts : [];
  const source = isReference(target) ? sources.find(target) : undefined;
  if (!source) return undefined;
  const { path } = target as Target;
  const leading = ({ label }: Candidate): number => Number(label.toLowerCase().startsWith(start.toLowerCase()));
  return partsOf(source, path, sources)
    .filter(({ label }) => includes(label, start))
    .sort((a, b) => leading(b) - leading(a));
}

function slotAt({ slots }: Source, path: Path): Pick<Slot, 'type' | 'fields'> | undefined {
  return path.reduce<Pick<Slot, 'type' | 'fields'> | undefined>(
    (slot, key) => slot?.fields?.find(({ name }) => name === String(key)),
    { fields: slots },
  );
}

/** The parts that are declared, and those that the last run showed. */
function partsOf(source: Source, path: Path, sources: Sources): Candidate[] {
  const slot = slotAt(source, path);
  const value = peek({ ...source.target, path }, sources);
  const part = (key: string | number, type?: Slot['type']): Candidate => ({
    target: { ...source.target, path: [...path, key] },
    label: typeof key === 'number' ? `[${key}]` : key,
    type,
  });
  const isOneFile =
    slot?.type === 'file' ||
    isFile(value) ||
    (slotAt(source, path.slice(0, -1))?.type === 'files' && typeof path.at(-1) === 'number');
  if (isOneFile) return fileParts.map(({ name, type }) => part(name, type));
  if (slot?.type === 'files' || (slot?.type ?? typeOfValue(value)) === 'array')
    return [part(0), part('length', 'number')];
  const seen = isObject(value) && !slot?.fields ? Object.keys(value).slice(0, 1000) : [];
  return distinct([...(slot?.fields ?? []), ...seen.map((name) => ({ name }))]).map(({ name, type }) =>
    part(name, type),
  );
}

/** Every source with its fields, narrowed by what was typed of a node's name or id, or of a field. */
function matching(typed: string, sources: Sources, byName: boolean): Candidate[] {
  const wanted = typed.replace(/^\$(?:\(\s*['"]?)?|['"]\)?$/g, '').trim();
  const found: Candidate[] = [];
  for (const listed of sources.all()) {
    const isNode = listed.target.byName || !['inputs', 'caller'].includes(listed.target.root);
    if (byName && !isNode) continue;
    const source = byName ? { ...listed, target: { root: listed.label, byName, path: [] } } : listed;
    const below = (path: Path): Candidate[] =>
      partsOf(source, path, sources).flatMap((part) => [
        { ...part, label: [source.label, ...part.target.path].join('.') },
        ...(slotAt(source, part.target.path)?.fields ? below(part.target.path) : []),
      ]);
    const whole = { target: source.target, label: source.label, type: undefined };
    const candidates = source.slots ? [...below([]), whole] : [whole, ...below([])];
    found.push(...candidates.filter(({ label }) => includes(label, wanted) || includes(listed.target.root, wanted)));
    if (found.length >= mostOptions) break;
  }
  return found;
}
