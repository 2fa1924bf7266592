import { parser } from '@lezer/javascript';
import { tryParseJson, type Path } from '../../../core/json.ts';
import { isIdentifier } from '../../../core/references/target.ts';
import type { Mark, Tree } from '../../../ui/code-editor/props.ts';
import { t } from '../messages.ts';

type SyntaxNode = Tree['topNode'];

/** A place where code reads an input by name. `write` gives the text that reads another name there. */
interface Read {
  name: string;
  from: number;
  to: number;
  write: (name: string) => string;
}

function nameAt({ name, from, to }: SyntaxNode, code: string): string | undefined {
  if (name === 'PropertyName' || name === 'VariableDefinition') return code.slice(from, to);
  const text = name === 'String' ? tryParseJson(`"${code.slice(from + 1, to - 1)}"`) : undefined;
  return typeof text === 'string' ? text : undefined;
}

/** `.a`, `?.a` and `['a']`. */
function memberRead(member: SyntaxNode, code: string): Read[] {
  const key = member.getChild('PropertyName') ?? member.getChild('String');
  const name = key && nameAt(key, code);
  const object = member.firstChild;
  if (!name || !object) return [];
  const [start, optional] = [code.slice(object.from, object.to), member.getChild('?.') ? '?.' : ''];
  const write = (next: string): string =>
    isIdentifier(next) ? `${start}${optional || '.'}${next}` : `${start}${optional}[${JSON.stringify(next)}]`;
  return [{ name, from: member.from, to: member.to, write }];
}

/** `const { a, b: c } = inputs`. The variables keep their names. */
function patternReads(pattern: SyntaxNode, code: string): Read[] {
  return pattern.getChildren('PatternProperty').flatMap((property) => {
    const key = property.firstChild!;
    const name = nameAt(key, code);
    const variable = key.nextSibling?.name === ':' ? '' : `: ${name}`;
    const write = (next: string): string => (isIdentifier(next) ? next : JSON.stringify(next)) + variable;
    return name ? { name, from: key.from, to: key.to, write } : [];
  });
}

/** The keys that are read from the part of a value at `path`. A number there stands for any item. */
function readsOf(value: SyntaxNode, code: string, [key, ...rest]: Path): Read[] {
  const { parent, prevSibling } = value;
  if (parent?.name === 'MemberExpression' && parent.from === value.from) {
    const found = memberRead(parent, code);
    if (key === undefined) return found;
    return (found[0]?.name ?? 0) === key ? readsOf(parent, code, rest) : [];
  }
  const pattern = key === undefined && prevSibling?.name === 'Equals' && prevSibling.prevSibling;
  return pattern && pattern.name === 'ObjectPattern' ? patternReads(pattern, code) : [];
}

/** In the order of the code. None if the code has a variable of its own called `inputs`, which could be the one meant. */
function findReads(code: string, tree: Tree = parser.parse(code), within: Path = []): Read[] {
  const words = [...code.matchAll(/\binputs\b/g)]
    .map(({ index }) => tree.resolveInner(index, 1))
    .filter(({ from, to }) => code.slice(from, to) === 'inputs');
  if (words.some(({ name }) => name === 'VariableDefinition')) return [];
  return words
    .flatMap((word) => (word.name === 'VariableName' ? readsOf(word, code, within) : []))
    .sort((a, b) => a.from - b.from);
}

export function markUnknownInputs(code: string, names: readonly string[], tree?: Tree): Mark[] {
  return findReads(code, tree)
    .filter(({ name }) => !names.includes(name) && !(name in Object.prototype))
    .map(({ from, to, name }) => ({ from, to, tone: 'error', title: t('noSuchInput', { name }) }));
}

export function renameInputInCode(code: string, old: Path, next: string): string {
  return findReads(code, undefined, old.slice(0, -1))
    .filter(({ name }) => name === old.at(-1))
    .reduceRight((text, { from, to, write }) => text.slice(0, from) + write(next) + text.slice(to), code);
}
