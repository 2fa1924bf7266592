import { parser } from '@lezer/javascript';
import { tryParseJson } from '../../../core/json.ts';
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

export function isIdentifier(name: string): boolean {
  return /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name);
}

function nameAt({ name, from, to }: SyntaxNode, code: string): string | undefined {
  if (name === 'PropertyName' || name === 'VariableDefinition') return code.slice(from, to);
  const text = name === 'String' ? tryParseJson(`"${code.slice(from + 1, to - 1)}"`) : undefined;
  return typeof text === 'string' ? text : undefined;
}

/** `inputs.a`, `inputs?.a` and `inputs['a']`. */
function memberRead(member: SyntaxNode, code: string): Read[] {
  const key = member.getChild('PropertyName') ?? member.getChild('String');
  const name = key && nameAt(key, code);
  if (!name) return [];
  const optional = member.getChild('?.') ? '?.' : '';
  const write = (next: string): string =>
    isIdentifier(next) ? `inputs${optional || '.'}${next}` : `inputs${optional}[${JSON.stringify(next)}]`;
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

/** In the order of the code. None if the code has a variable of its own called `inputs`, which could be the one meant. */
function findReads(code: string, tree: Tree = parser.parse(code)): Read[] {
  const words = [...code.matchAll(/\binputs\b/g)]
    .map(({ index }) => tree.resolveInner(index, 1))
    .filter(({ from, to }) => code.slice(from, to) === 'inputs');
  if (words.some(({ name }) => name === 'VariableDefinition')) return [];
  return words
    .flatMap(({ name, from, parent, prevSibling }) => {
      if (name !== 'VariableName') return [];
      if (parent?.name === 'MemberExpression' && parent.from === from) return memberRead(parent, code);
      const pattern = prevSibling?.name === 'Equals' && prevSibling.prevSibling;
      return pattern && pattern.name === 'ObjectPattern' ? patternReads(pattern, code) : [];
    })
    .sort((a, b) => a.from - b.from);
}

export function markUnknownInputs(code: string, names: readonly string[], tree?: Tree): Mark[] {
  return findReads(code, tree)
    .filter(({ name }) => !names.includes(name) && !(name in Object.prototype))
    .map(({ from, to, name }) => ({ from, to, tone: 'error', title: t('noSuchInput', { name }) }));
}

export function renameInputInCode(code: string, old: string, next: string): string {
  return findReads(code)
    .filter(({ name }) => name === old)
    .reduceRight((text, { from, to, write }) => text.slice(0, from) + write(next) + text.slice(to), code);
}
