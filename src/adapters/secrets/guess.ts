import { toText, tryParseJson, type Path } from '../../core/json.ts';
import { parseText, referencesIn } from '../../core/references/parse.ts';
import { redactedMark } from '../../core/references/redactions.ts';
import { stringLiteral } from '../../core/references/tokens.ts';
import { percentDecoded } from '../../core/text.ts';

/** A part of one text that looks like a secret. */
export interface Guess {
  start: number;
  end: number;
  /** Without the escapes of its place. */
  value: string;
  /** The name it stands under, such as `api_key`. Empty if only its shape gave it away. */
  label: string;
  /** A weak guess is as likely to be an id or a word. */
  strong: boolean;
  /** `login` is the `user:password` of a URL, and `number` is a number in JSON text. */
  form?: 'login' | 'number';
}

const sureName =
  /(pass(word|wd|phrase|code)|(^|_)pwd|secret|authorization|(^|_)cookie|密码|密钥|口令|.token|(api|access|secret|private|app|client|auth|master|subscription|functions?|licen[cs]e|signing|encryption|session|consumer|service|security|admin)_?key)(_?\d)?$/;
const possibleName = /(^|_)(token|key|pass|pin|jwt|bearer|auth|credentials?|session|sessionid|session_id|sid)$/;
/** Common in ordinary data, so they count only in a header, query or form. */
const requestName = /(^|_)(sig|signature|appid|sign|hmac)$/;
const harmlessName =
  /(^|_)(csrf|xsrf|idempotency|page|pagination|continuation|next|sync|cursor|cache|partition|sort|public|publishable|[be]os|stop)_?(token|key)$/;

function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/_$/, '')
    .toLowerCase();
}

/** Whether a header or query parameter of this name may carry a secret. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return !harmlessName.test(words) && [sureName, possibleName, requestName].some((pattern) => pattern.test(words));
}

/** Such as `$API_TOKEN`, `<your key>` or `YOUR_API_KEY`: the place takes a secret, but this is not one. */
export function isPlaceholder(value: string): boolean {
  return /^(\$[A-Z_][A-Z\d_]*|\$\{\w+\}|%[A-Z_]+%|<[^<>]+>|\{\w+\}|(YOUR|your)[-_ ][A-Za-z_ -]+|[xX*.…]{3,})$/.test(
    value,
  );
}

function looksRandom(value: string): boolean {
  const runs = value.match(/[A-Za-z\d]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g) ?? [];
  return runs.some((run) => (/\d/.test(run) && /[a-z]/i.test(run)) || (run.match(/[a-z][A-Z]/g)?.length ?? 0) > 4);
}

/** A value with a reference is computed at run time, and is no secret of the file's. */
function isLiteral(value: string): boolean {
  return (
    value.trim() !== '' &&
    !value.includes(redactedMark) &&
    !/\{\{|^\s*\$\(|\$\{.*[.(]/.test(value.replace(/\{\{ "\{+" \}\}/g, ''))
  );
}

/** Whether a value under this name is a strong guess or a weak one. Unset if it is neither. */
function strengthOf(name: string, value: string, inRequest: boolean): boolean | undefined {
  if (!isSecretName(name) || !isLiteral(value) || /^(bearer|basic|true|false|null)$/i.test(value)) return undefined;
  const words = wordsOf(name);
  if (sureName.test(words)) return !isPlaceholder(value);
  if (requestName.test(words)) return inRequest ? looksRandom(value) : undefined;
  // A bare `token` may name a currency, and any table has a `key`.
  if (/^(x_)?(token|pass|jwt|auth)$/.test(words)) return !isPlaceholder(value) && !/^\p{L}{0,11}$/u.test(value);
  if (inRequest) return looksRandom(value) || (words.startsWith('x_') && !isPlaceholder(value));
  return looksRandom(value) ? words === 'key' : undefined;
}

/** Guesses in a text that stands at `path`, under `name`. They may overlap. */
export function guessIn(text: string, name: string, path: Path): Guess[] {
  const whole = inNamedValue(text, name, path);
  if (text.length < 6) return whole;
  return [
    ...whole,
    ...inBraces(text, name),
    ...inPairs(text),
    ...byShape(text),
    ...(name === 'url' ? inUrlPath(text, path) : []),
  ];
}

function inNamedValue(text: string, label: string, path: Path): Guess[] {
  const inRequest = path.at(-2) === 'headers' || path.at(-2) === 'query';
  // The scheme of `Bearer abc` and the name and attributes of a cookie that a server sets are no secret.
  const [lead = ''] =
    (/^set-cookie$/i.test(label) ? /^[^=]*=/ : /^\s*((bearer|basic|token|bot|key|api-?key) +)?/i).exec(text) ?? [];
  const rest = text.slice(lead.length).trimEnd();
  const value = lead.endsWith('=') ? rest.replace(/;.*/s, '') : rest;
  const isOdd = (): boolean =>
    inRequest && isSetting(path.slice(0, -1)) && isLiteral(value) && /^\S+$/.test(value) && looksRandom(value);
  const strong =
    strengthOf(label, value, inRequest) ?? (isOdd() && !harmlessName.test(wordsOf(label)) ? false : undefined);
  return strong === undefined ? [] : [{ start: lead.length, end: lead.length + value.length, value, label, strong }];
}

/** Under a secret's name, the texts that its braces hold: `{{inputs.key ?? "…"}}`, `{{btoa("user:password")}}`. */
function inBraces(text: string, label: string): Guess[] {
  if (!text.includes('{{') || !isSecretName(label)) return [];
  return parseText(text).parts.flatMap((part) => {
    if (typeof part === 'string') return [];
    const paths = referencesIn(part);
    return [...text.slice(part.start, part.end).matchAll(new RegExp(stringLiteral, 'g'))].flatMap(
      ({ 0: literal, index }) => {
        const from = part.start + index + 1;
        const isKey = paths.some(({ targetStart, targetEnd }) => targetStart < from && from < targetEnd);
        const guesses = isKey || literal.length < 8 ? [] : inNamedValue(literal.slice(1, -1), label, []);
        return guesses.map((guess) => ({ ...guess, start: from + guess.start, end: from + guess.end }));
      },
    );
  });
}

/** Responses are full of random ids, so a random value under any name counts only in what an author wrote. */
function isSetting(path: Path): boolean {
  return path.length === 1 || path.at(-2) === 'config';
}

const name = String.raw`(?<label>[\p{L}_][\p{L}\d_.[\]-]{0,63})`;
const start = String.raw`(?<![\p{L}\d_.[\]-])`;

/** The ways that text pairs a name with a value. */
const pairs: { pattern: RegExp; inRequest?: boolean; form?: 'number'; decode?: (text: string) => string }[] = [
  // JSON, also inside other JSON, and code.
  {
    pattern: new RegExp(
      String.raw`${start}${name}(?:\\*["'])?\s{0,9}[:=]\s{0,9}(?<quote>\\*["'\x60])(?:(?:Bearer|Basic) )?(?=(?<value>(?:\\.|[^\\\n]){0,4096}?)\k<quote>)`,
      'dgu',
    ),
    decode: (text) => toText(tryParseJson(`"${text}"`) ?? text),
  },
  { pattern: new RegExp(String.raw`"${name}"\s{0,9}:\s{0,9}(?<value>\d{4,})(?=\s*[,}])`, 'dgu'), form: 'number' },
  // A query, a form, or the lines of an .env file.
  {
    pattern: new RegExp(String.raw`(?<=^|[?&#]|; )${name}=(?=(?<value>(?:(?!; )[^&#\s"'<>\\]){1,4096}))`, 'dgmu'),
    inRequest: true,
    decode: percentDecoded,
  },
  // YAML, a header in a command, or a sentence. With no quotes, only a digit tells a value from a word or a variable.
  {
    pattern: new RegExp(
      String.raw`${start}${name}(?: ?[:：=是] ?| is )(?=[^\s\d]{0,200}\d)(?=(?<value>[\w!@#$%^*+/~=-]{6,4096})(?![\w!@#$%^*+/~=([-]|\.\w))`,
      'dgu',
    ),
  },
  { pattern: new RegExp(String.raw`<(?:\w+:)?${name}(?: [^<>]{0,200})?>(?<value>[^<>\n]{1,4096})</`, 'dgu') },
];

function inPairs(text: string): Guess[] {
  const guesses: Guess[] = [];
  for (const { pattern, inRequest = false, form, decode = String } of pairs) {
    for (const { groups, indices } of text.matchAll(pattern)) {
      const label = groups?.label;
      const place = indices?.groups?.value;
      if (!label || !place || !isSecretName(label)) continue;
      const [start, end] = place;
      const value = decode(text.slice(start, end));
      const strong = strengthOf(label, value, inRequest);
      if (strong !== undefined) guesses.push({ start, end, value, label, strong, ...(form && { form }) });
    }
  }
  return guesses;
}

/** The prefixes that well-known issuers give their keys, then a JSON Web Token and a private key. */
const shapes = new RegExp(
  [
    String.raw`(?<![\w-])(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|shpat_|whsec_|gsk_|xai-|hf_|AIza)(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}`,
    String.raw`\bA[KS]IA[A-Z\d]{16}\b`,
    String.raw`(?<=/bot)\d+:[\w-]+`,
    String.raw`(?<=\bBearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,}=*`,
    String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
    String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+-----END [A-Z ]*PRIVATE KEY-----`,
    String.raw`(?<=://)(?<login>[^\s/?#@"'<>]{1,200}:[^\s/?#"'<>]{0,200})(?=@)`,
  ].join('|'),
  'g',
);

function byShape(text: string): Guess[] {
  return [...text.matchAll(shapes)].flatMap(({ 0: found, index, groups }): Guess[] => {
    const guess = { start: index, end: index + found.length, value: found, label: '', strong: true };
    if (!isLiteral(found)) return [];
    return [groups?.login ? { ...guess, value: percentDecoded(found), form: 'login' } : guess];
  });
}

/** The address of a webhook is its secret. In any other address a random segment is more often an id. */
function inUrlPath(url: string, path: Path): Guess[] {
  const [address = ''] = url.split(/[?#]/);
  return [...address.matchAll(/(?<=[^/]\/)[\w:.~-]{16,}(?=\/|$)/g)].flatMap(({ 0: value, index }) => {
    const strong = /hook|\/(token|key|secret)s?\/$/i.test(address.slice(0, index));
    const counts = looksRandom(value) && (strong || isSetting(path));
    return counts ? [{ start: index, end: index + value.length, value, label: '', strong }] : [];
  });
}
