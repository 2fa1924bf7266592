import type { Slot } from '../../../core/flow/json-schema.ts';
import { isObject, type Path } from '../../../core/json.ts';
import { formatTarget, isReference, parseText, type Target } from '../../../core/references/parse.ts';
import { peek } from '../../../core/references/resolve.ts';
import type { Completions } from '../../../ui/code-editor/props.ts';
import { t } from '../../forms/index.ts';
import { isIdentifier } from './code-inputs.ts';
import { startOf } from './preview.ts';
import { distinct, typeOfValue, type Source, type Sources } from './sources.ts';

interface Candidate {
  target: Target;
  label: string;
  type: Slot['type'];
}

const mostOptions = 80;
const opened = /\{\{(?!\{)\s*([^{}|\n]*)$|(\$\((?:[^()\n]*|[^()\n]*\)[.[][^\s{}|]*))$/;
/** What is left of the reference after the cursor: up to its braces, up to its fallback, or a bracket that closed itself. */
const remainder = /^[^\s{}|]*(?:\s*\}\}|(?=\s*\?\?))/;

/** Completes the reference that the cursor is in, which `{{` or `$(` opened. */
export function completeReference(before: string, after: string, sources: Sources): Completions | undefined {
  const match = opened.exec(before.slice(-300));
  if (!match) return undefined;
  const typed = match[1] ?? match[2]!;
  const braced = match[1] !== undefined;
  const rest = (braced ? remainder : /^['"]?\)/).exec(after)?.[0];
  const close = braced && rest !== undefined && !rest.endsWith('}}') ? '' : '}}';
  const byName = typed.startsWith('$(');
  const from = before.length - match[0].length;
  const credentials = sources
    .credentialsAfter(before.slice(0, from))
    .map((name): Candidate => ({
      target: { root: 'credentials', byName: false, path: [name] },
      label: `credentials.${name}`,
      type: undefined,
    }))
    .filter(({ label }) => includes(label, typed.trim()));
  const candidates = [...(partsAfterDot(typed, sources) ?? matching(typed, sources, byName)), ...credentials];
  const options = candidates.slice(0, mostOptions).map((candidate) => ({
    ...describe(candidate, sources),
    apply: `{{${formatTarget(candidate.target)}${close}`,
  }));
  return { from, to: before.length + (rest?.length ?? 0), options, filter: false };
}

/** Completes `inputs` and its parts in JavaScript. */
export function completeCode(before: string, sources: Sources): Completions | undefined {
  const [typed] = /(?<![\w$.])(?:inputs(?:\.[\p{L}\p{N}_$]*|\[\d+\])+|in\w*)$/u.exec(before.slice(-300)) ?? [];
  if (!typed) return undefined;
  const from = before.length - typed.length;
  if ('inputs'.startsWith(typed))
    return typed.length > 2 ? { from, options: [{ label: 'inputs', apply: 'inputs.' }] } : undefined;
  const step = (key: string | number): string =>
    typeof key === 'string' && isIdentifier(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  const options = partsAfterDot(typed, sources)?.map((candidate) => ({
    ...describe(candidate, sources),
    apply: `inputs${candidate.target.path.map(step).join('')}`,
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
  if ((slot?.type ?? typeOfValue(value)) === 'array') return [part(0), part('length', 'number')];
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
