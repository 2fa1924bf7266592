import { own, tryParseJson } from '../json.ts';
import { isDot, readGroup, type Token } from './tokens.ts';

/** What stands between Jinja's braces, as JavaScript. What has no equal there stays as it is. */
export function fromJinja(text: string): string {
  const source = `(${text})`;
  const tokens = readGroup(source, 0, '(')?.inside ?? [];
  if (['if', 'or', 'and', 'not'].every((word) => findWord(tokens, word) < 0)) return fromFilters(text);
  // `in` and `~` mean something else in JavaScript, and would go unnoticed.
  const isForeign = ({ text: word, inside }: Token): boolean => /^(in|is|~)$/.test(word) || inside.some(isForeign);
  return tokens.some(isForeign) ? text : fromWords(tokens, source);
}

const constants: Record<string, string> = { True: 'true', False: 'false', None: 'null', none: 'null' };

/** Where a word stands as an operator, and not as a part of a path. */
function findWord(tokens: Token[], word: string): number {
  return tokens.findIndex(({ text }, index) => text === word && !isDot(tokens[index - 1]) && !isDot(tokens[index + 1]));
}

/** Splits at the operator that binds least. */
function fromWords(tokens: Token[], source: string): string {
  const part = (from: number, to?: number): string => fromWords(tokens.slice(from, to), source);
  const [choice, otherwise] = [findWord(tokens, 'if'), findWord(tokens, 'else')];
  if (choice >= 0 && otherwise < 0) return `${part(choice + 1)} ? ${part(0, choice)} : ""`;
  if (choice >= 0 && otherwise > choice)
    return `${part(choice + 1, otherwise)} ? ${part(0, choice)} : ${part(otherwise + 1)}`;
  for (const [word, mark] of Object.entries({ or: '||', and: '&&' })) {
    const at = findWord(tokens, word);
    if (at >= 0) return `${part(0, at)} ${mark} ${part(at + 1)}`;
  }
  if (findWord(tokens, 'not') === 0) {
    const hasOperator = tokens.some((token) => token.type === 'mark' && !isDot(token));
    return hasOperator ? `!(${part(1)})` : `!${part(1)}`;
  }
  const pieces = tokens.map((token, index) => {
    const before = tokens[index - 1];
    const gap = source.slice(before?.end ?? token.start, token.start);
    if (token.text === '(' && (!before || before.type === 'mark')) return `${gap}(${fromWords(token.inside, source)})`;
    return gap + ((!isDot(before) && own(constants, token.text)) || source.slice(token.start, token.end));
  });
  const operand = fromFilters(pieces.join(''));
  // JavaScript does not let `??` stand beside `||` or `&&`.
  return operand.includes(' ?? ') ? `(${operand})` : operand;
}

const filters: Record<string, (value: string, given: string) => string> = {
  length: (value) => `${value}.length`,
  count: (value) => `${value}.length`,
  size: (value) => `${value}.length`,
  join: (value, given) => `${value}.join(${given || '""'})`,
  upper: (value) => `${value}.toUpperCase()`,
  lower: (value) => `${value}.toLowerCase()`,
  trim: (value) => `${value}.trim()`,
  first: (value) => `${value}[0]`,
  last: (value) => `${value}.at(-1)`,
  tojson: (value) => `JSON.stringify(${value})`,
  // With `true`, Jinja's default replaces empty values too.
  default: (value, given) =>
    /,\s*true$/i.test(given)
      ? `(${value} ?? "") || ${given.replace(/,\s*true$/i, '')}`
      : `${value} ?? ${given || '""'}`,
};

/** A filter's name, its arguments in Jinja's or Liquid's form, and a comparison or a sum that follows. */
const filterPattern = /^(\w+)\s*(?:\((.*?)\)|:(.*))?\s*((?:[<>]=?|[=!]=|[-+*/]\s).+)?$/s;

function looksLikeCode(text: string): boolean {
  return Object.hasOwn(filters, /^\w*/.exec(text)?.[0] ?? '') || /\w\(|[<>=~]/.test(text);
}

function fromFilters(text: string): string {
  const [first = '', ...rest] = (text.match(/(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\|\||[^|])+/gs) ?? []).map((part) =>
    part.trim(),
  );
  let value = first;
  for (const written of rest) {
    const [, name = '', called, listed, tail] = filterPattern.exec(written) ?? [];
    const operand = /\s/.test(value.replace(/\(.*\)|\[.*\]/gs, '')) ? `(${value})` : value;
    const isLiteral = tryParseJson(written) !== undefined || /^'[^']*'$/.test(written);
    const filter = own(filters, name);
    if (filter) {
      // In Jinja a filter takes only the value next to it, so what follows an operator cannot be filtered whole.
      if (tail && written !== rest.at(-1)) return text;
      value = filter(operand, (called ?? listed ?? '').trim());
      if (tail) value = `${name === 'default' ? `(${value})` : value} ${tail}`;
    }
    // One word may be a filter that has no equal here, and must not turn into a fallback. Nor may code.
    else if (rest.length > 1 || (!isLiteral && (name || looksLikeCode(written)))) return text;
    else value = `${operand} ?? ${isLiteral ? written : JSON.stringify(written)}`;
  }
  return value;
}
