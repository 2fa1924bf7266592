import type { Addressed, EffectContext } from '../../core/engine/host.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import { isObject } from '../../core/json.ts';
import { countMarks, redactedMark } from '../../core/references/redactions.ts';
import { toBase64 } from './base64.ts';
import { errors } from './errors.ts';
import { resolveUrl, secretsFor, type Network } from './network.ts';

export { redactedMark };

/** Anything shorter turns up in ordinary text, which removing it would corrupt. */
const shortestSecret = 4;
const shortestFragment = 8;

/** A copy of any JSON value or Failure without the secrets, however a server spelled them. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  return redactor(secrets)(value);
}

/** Like `redact`, for many values and one set of secrets. */
export function redactor(secrets: readonly string[]): <T>(value: T) => T {
  const forms = secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= shortestSecret)
    .flatMap(formsOf)
    .sort((a, b) => b.length - a.length);
  if (forms.length === 0) return (value) => value;
  const pattern = new RegExp(forms.map((form) => form.replace(/[^A-Za-z0-9]/gu, spellings)).join('|'), 'g');
  const clean = (text: string): string => text.replace(pattern, redactedMark);
  const walk = (part: unknown): unknown => {
    if (typeof part === 'string') return clean(part);
    if (typeof part === 'number') return forms.includes(String(part)) ? redactedMark : part;
    if (Array.isArray(part)) return part.map(walk);
    if (!isObject(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([key, child]) => [clean(key), walk(child)]));
  };
  return <T>(value: T) => walk(value) as T;
}

/** Runs an effect so that neither its result nor its failure holds a secret. */
export async function redacting<T>(secrets: string[], signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  try {
    return redact(await work(), secrets);
  } catch (error) {
    signal.throwIfAborted();
    throw new FlowError(redact(toFailure(error), secrets));
  }
}

/** Runs an exchange with a server. Its result and its failure lose the credentials that may go to that server. */
export async function exchange<T>(
  network: Network,
  request: Addressed,
  { signal, report }: EffectContext,
  work: () => Promise<T>,
): Promise<T> {
  if (request.redacted) throw new FlowError(errors.redacted({ value: request.redacted }));
  const clean = redactor(secretsFor(network, resolveUrl(network, request.url)));
  try {
    const result = await work();
    const cleaned = clean(result);
    const marks = countMarks(result);
    if (marks > 0 && marks === countMarks(cleaned)) report({ type: 'verbatim' });
    return cleaned;
  } catch (error) {
    signal.throwIfAborted();
    throw new FlowError(clean(toFailure(error)));
  }
}

function formsOf(secret: string): string[] {
  const encoded = toBase64(secret);
  // Inside longer base64 a secret starts at one of three offsets, and shares its outer characters with its neighbours.
  const embedded = [0, 1, 2].map((offset) =>
    toBase64(' '.repeat(offset) + secret)
      .slice(offset && offset + 1)
      .replace(/.=+$/, ''),
  );
  // Of `user:password` a server may echo the password alone; some APIs take the key as the user and no password.
  const password = secret.replace(/:$/, '').replace(/^[^:]*:/, '');
  const fragments = [password, ...embedded, ...embedded.map((text) => text.replaceAll('+', '-').replaceAll('/', '_'))];
  return [...new Set([secret, encoded, ...fragments.filter((text) => text.length >= shortestFragment)])];
}

/** A pattern for one character: plain, percent-encoded once or twice, or escaped for JSON or HTML. */
function spellings(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const bytes = [...new TextEncoder().encode(character)].map((byte) => byte.toString(16).padStart(2, '0'));
  const plain = units.map((unit) => `\\u${unit}`).join('');
  const code = character.codePointAt(0) ?? 0;
  const options = [
    bytes.map((byte) => `%(?:25)?${anyCase(byte)}`).join(''),
    units.map((unit) => `\\\\u${anyCase(unit)}`).join(''),
    `&#(?:${code}|x${anyCase(code.toString(16))});`,
    ...(otherSpellings[character] ?? []),
    `\\\\?${plain}`,
  ];
  return `(?:${options.join('|')})`;
}

const otherSpellings: Record<string, string[]> = {
  ' ': ['\\+'],
  '\n': ['\\\\n'],
  '\r': ['\\\\r'],
  '\t': ['\\\\t'],
  '&': ['&amp;'],
  '"': ['&quot;'],
  '<': ['&lt;'],
  '>': ['&gt;'],
};

function anyCase(hex: string): string {
  return hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}
