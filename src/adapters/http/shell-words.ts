import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';

/** Splits a pasted command into its arguments, as bash or Windows cmd would. Nothing is expanded or run. */
export function shellWords(command: string): string[] {
  const text = command.replaceAll('\r\n', '\n');
  const forCmd = /^\S+\s+(-[\w-]+\s+(\w+\s+)?)*\^"|[\s"]\^\n/.test(text) && !/^\S+\s+\$?'/.test(text);
  return forCmd ? cmdWords(text) : bashWords(text);
}

const bashPart = /\\\n|(\s)|\$'((?:[^'\\]|\\.)*)'|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([|;]|&&)|([^'"])/gsy;

function bashWords(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let read = 0;
  for (const [all, space, ansi, single, double, escaped, operator, plain] of `${text} `.matchAll(bashPart)) {
    read += all.length;
    // What follows, such as `| jq`, is another command.
    if (operator && word === undefined) return words;
    if (space) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    const quoted = ansi === undefined ? double?.replace(/\\(?:\n|([$`"\\]))/g, '$1') : fromAnsiC(ansi);
    const part = quoted ?? single ?? escaped ?? operator ?? plain;
    if (part !== undefined) word = (word ?? '') + part;
  }
  if (read <= text.length) throw new FlowError(errors.curlQuote());
  return word?.trim() ? [...words, word.trim()] : words;
}

const controls: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', e: '\x1b' };

function fromAnsiC(text: string): string {
  const escape = /((?:\\x[\da-fA-F]{2})+)|\\u([\da-fA-F]{4})|\\([0-7]{1,3})|\\(.)/gs;
  return text.replace(escape, (all, bytes?: string, unit?: string, octal?: string, other: string = '') => {
    if (bytes) return fromBytes(bytes);
    if (unit) return String.fromCharCode(parseInt(unit, 16));
    if (octal) return String.fromCharCode(parseInt(octal, 8));
    return controls[other] ?? (`\\'"?`.includes(other) ? other : all);
  });
}

function fromBytes(escapes: string): string {
  try {
    return decodeURIComponent(escapes.replaceAll('\\x', '%'));
  } catch {
    // Firefox writes é as \xe9: a code point, not UTF-8.
    return escapes.replace(/\\x(..)/g, (_all, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  }
}

/** cmd removes the carets, then the program splits on spaces outside quotes. Browsers put a `\` before each `\` and `"`. */
function cmdWords(text: string): string[] {
  const line = text.replace(/\^\n?(.)/gs, '$1');
  const words: string[] = line.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+|"/gs) ?? [];
  if (words.includes('"')) throw new FlowError(errors.curlQuote());
  return words.map((word) => word.replace(/\\([\\"])|"/g, '$1'));
}
