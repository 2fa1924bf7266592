import { FlowError, type Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';

export interface ShellCommand {
  /** What the shell would fill in, such as `$TOKEN` or `$(date)`, stands as written between two NULs. */
  words: string[];
  notes: Failure[];
}

/** No argument of a real command can hold a NUL, so this finds only what `shellWords` marked. */
export const variables = /\0([^\0]*)\0/g;

export function unmarked(word: string): string {
  return word.replaceAll('\0', '');
}

const cmdSigns = /^\S+\s+(-[\w-]+\s+(\w+\s+)?)*\^"|[\s"]\^(\n| +-)|\^\\\^"|\s"[[{]+""\w/;

/** Splits a pasted command into its arguments, as bash or Windows cmd would. Nothing is expanded or run. */
export function shellWords(command: string): ShellCommand {
  if (command.includes('\0')) throw new FlowError(errors.curlBytes());
  const text = command.replaceAll('\r\n', '\n');
  // The signs of cmd count only before the first single quote, since they may be data after it.
  return cmdSigns.test(text.replace(/'.*/s, '')) ? cmdWords(text) : bashWords(text);
}

const expansion = /\$(?:env:)?[A-Za-z_]\w*|\$\{[^{}]+\}|\$\((?:[^()]|\([^()]*\))*\)|`[^`\n]+`/;
const inDoubleQuotes = new RegExp(String.raw`\\(?:\n|([$\x60"\\]))|(${expansion.source})`, 'g');

const bashPart = new RegExp(
  [
    // A line's closing backslash (PowerShell's backtick) still continues it when a web page has eaten the line break.
    /(?<gap>\s|[\\`][^\S\n]+(?=[-\n])|(?<=\s)[\\`](?=\s))/,
    /\\\n/,
    /(?<comment>(?<=\s)#[^\n]*)/,
    /(?<rest>(?:(?<=[\s'"])(?:\||&&|;|&\s)|[|;]\s).*)/,
    /(?<redirect>(?<=\s)[\d&]?>>?\s*\S+)/,
    /\$'(?<ansi>(?:[^'\\]|\\.)*)'/,
    /'(?<single>[^']*)'/,
    /"(?<double>(?:[^"\\]|\\.)*)"/,
    /(?<=\s)(?:[‘’](?<curlySingle>.*?)[‘’]|[“”](?<curlyDouble>.*?)[“”])(?=\s+(?:[-\\|‘“]|https?:|$))/,
    new RegExp(`(?<variable>${expansion.source})`),
    /\\(?<escaped>.)/,
    /(?<plain>[^'"‘“]|(?<!\s)[‘“])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gsy',
);

function bashWords(text: string): ShellCommand {
  const words: string[] = [];
  const notes: Failure[] = [];
  let word: string | undefined;
  let read = 0;
  for (const match of `${text} `.matchAll(bashPart)) {
    read += match[0].length;
    const { groups = {} } = match;
    const { gap, comment, rest, redirect, ansi, single, double, variable, escaped, plain } = groups;
    const { curlySingle, curlyDouble } = groups;
    const forShell = (rest ?? redirect)?.trim();
    if (forShell && forShell !== ';') notes.push(errors.curlRest({ text: forShell.slice(0, 80) }));
    if (gap ?? comment ?? forShell) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    if ((curlySingle ?? curlyDouble) !== undefined) notes.push(errors.curlCurly());
    const part =
      (double ?? curlyDouble)?.replace(inDoubleQuotes, (_all, kept = '', found?: string) =>
        found ? `\0${found}\0` : (kept as string),
      ) ??
      curlySingle?.replace(/[“”]/g, '"') ??
      (ansi && fromAnsiC(ansi)) ??
      (variable && `\0${variable}\0`) ??
      single ??
      escaped ??
      plain;
    if (part !== undefined) word = (word ?? '') + part;
  }
  if (read <= text.length) throw new FlowError(errors.curlQuote());
  return { words: word?.trim() ? [...words, word.trim()] : words, notes };
}

const controls: Record<string, string> = { a: '\x07', n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', e: '\x1b' };

function fromAnsiC(text: string): string {
  const escape =
    /((?:\\x[\da-fA-F]{2}|\\[0-7]{1,3})+)|\\(?:u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4}))|\\(.)/gs;
  const value = text.replace(escape, (all, bytes?: string, short?: string, long?: string, other: string = '') => {
    if (bytes) return fromBytes(bytes);
    const code = short ?? long;
    if (code) return String.fromCodePoint(parseInt(code, 16));
    return controls[other] ?? (`\\'"?`.includes(other) ? other : all);
  });
  if (value.includes('\0')) throw new FlowError(errors.curlBytes());
  return value;
}

function fromBytes(escapes: string): string {
  const codes = escapes.split('\\').slice(1);
  const bytes = Uint8Array.from(codes, (code) => (code[0] === 'x' ? parseInt(code.slice(1), 16) : parseInt(code, 8)));
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // Firefox writes é as \xe9: a code point, not UTF-8.
    return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  }
}

/**
 * cmd removes the carets, then the program splits on spaces outside quotes. Browsers put a `\` before each `\` and
 * `"`, Firefox also before `$` and a backtick, and its older versions double the `"` instead.
 */
function cmdWords(text: string): ShellCommand {
  const line = text.replace(/\^\n?(.)/gs, '$1');
  const all: string[] = line.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+|"/gs) ?? [];
  const end = all.findIndex((word) => /^(&&?|\||\d?>)/.test(word));
  const written = end < 0 ? all : all.slice(0, end);
  if (written.includes('"')) throw new FlowError(errors.curlQuote());
  const unquote = (_all: string, inner: string): string => inner.replace(/\\([\\"$`])|"(")/g, '$1$2');
  return {
    words: written.map((word) => word.replace(/"((?:\\.|""|[^"\\])*)"/gs, unquote)),
    notes: end < 0 ? [] : [errors.curlRest({ text: all.slice(end).join(' ').slice(0, 80) })],
  };
}
