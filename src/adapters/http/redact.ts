import type { Addressed, EffectContext } from '../../core/engine/host.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import { isObject } from '../../core/json.ts';
import { countMarks, redactedMark } from '../../core/references/redactions.ts';
import { encodingsOf, patternOf } from '../secrets/spellings.ts';
import { errors } from './errors.ts';
import { resolveUrl, secretsFor, type Network } from './network.ts';

export { redactedMark };

/** Anything shorter turns up in ordinary text, which removing it would corrupt. */
const shortestSecret = 4;
/** Anything shorter is removed only where it stands alone: `test` is no secret in `latest`. */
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
    .flatMap(formsOf);
  if (forms.length === 0) return (value) => value;
  const pattern = patternOf(forms);
  const clean = (text: string): string =>
    text.replace(pattern, (found: string, at: number) => {
      const before = text.slice(Math.max(0, at - 3), at);
      const isInWord = /(?<!%[\da-f]?|\\)[a-z\d]$/i.test(before) || /[a-z\d]/i.test(text.charAt(at + found.length));
      return found.length < shortestFragment && isInWord ? found : redactedMark;
    });
  const walk = (part: unknown): unknown => {
    if (typeof part === 'string') return clean(part);
    if (typeof part === 'number') return forms.includes(String(part)) ? redactedMark : part;
    if (Array.isArray(part)) return part.map(walk);
    if (!isObject(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([key, child]) => [clean(key), walk(child)]));
  };
  return <T>(value: T) => walk(value) as T;
}

function formsOf(secret: string): string[] {
  // Of `user:password` a server may echo the password alone; some APIs take the key as the user and no password.
  const password = secret.replace(/:$/, '').replace(/^[^:]*:/, '');
  return [...encodingsOf(secret), ...(password.length >= shortestFragment ? [password] : [])];
}

/**
 * Runs an exchange with a server. Its result and its failure lose the credentials that may go to that server,
 * and to any other that `work` names because a redirect led there.
 */
export async function exchange<T>(
  network: Network,
  request: Addressed,
  { signal, report }: EffectContext,
  work: (answeredBy: (url: URL) => void) => Promise<T>,
): Promise<T> {
  if (request.redacted) throw new FlowError(errors.redacted({ value: request.redacted }));
  const secrets = new Set(secretsFor(network, resolveUrl(network, request.url)));
  try {
    const result = await work((url) => secretsFor(network, url).forEach((secret) => secrets.add(secret)));
    const cleaned = redact(result, [...secrets]);
    const marks = countMarks(result);
    if (marks > 0 && marks === countMarks(cleaned)) report({ type: 'verbatim' });
    return cleaned;
  } catch (error) {
    signal.throwIfAborted();
    throw new FlowError(redact(toFailure(error), [...secrets]));
  }
}
