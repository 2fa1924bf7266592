import type { Addressed, EffectContext } from '../../core/engine/host.ts';
import { fatalError, FlowError, isFatal, toFailure } from '../../core/failure.ts';
import { countMarks, redactedMark } from '../../core/references/redactions.ts';
import { encodingsOf, patternOf, passwordOf, cleaned } from '../secrets/spellings.ts';
import { errors } from './errors.ts';
import { resolveUrl, secretsFor, type Network } from './network.ts';

/** Anything shorter turns up in ordinary text, which removing it would corrupt. */
const shortestSecret = 4;
/** Anything shorter is removed only where it stands alone: `test` is no secret in `latest`. */
const shortestFragment = 8;

/** A copy of any JSON value or Failure without the secrets, however a server spelled them. */
export function redact<T>(value: T, secrets: readonly string[]): T {
  if (secrets.length === 0) return value;
  const clean = redactor(secrets);
  return cleaned(value, clean, (number) => (clean(String(number)) === redactedMark ? redactedMark : number));
}

/** Gives what puts `mark` in place of the secrets in a text. */
export function redactor(secrets: readonly string[], mark = redactedMark): (text: string) => string {
  const forms = secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= shortestSecret)
    .flatMap(formsOf);
  if (forms.length === 0) return (text) => text;
  const pattern = patternOf(forms);
  return (text) =>
    text.replace(pattern, (found: string, at: number) => {
      const before = text.slice(Math.max(0, at - 3), at);
      const isInWord = /(?<!%[\da-f]?|\\)[a-z\d]$/i.test(before) || /[a-z\d]/i.test(text.charAt(at + found.length));
      return found.length < shortestFragment && isInWord ? found : mark;
    });
}

function formsOf(secret: string): string[] {
  const password = passwordOf(secret);
  return [...encodingsOf(secret), ...(password.length >= shortestFragment ? [password] : [])];
}

/**
 * Runs an exchange with a server. Its result and its failure lose the credentials that may go to that server,
 * and to any other that `work` names because a redirect led there.
 */
export async function withRedaction<T>(
  network: Network,
  request: Addressed,
  { signal, report }: EffectContext,
  work: (answeredBy: (url: URL) => void) => Promise<T>,
): Promise<T> {
  if (request.redacted) throw new FlowError(errors.redacted({ value: request.redacted }));
  const asked = resolveUrl(network, request.url);
  const secrets = new Set(secretsFor(network, asked));
  const answeredBy = (url: URL): void => secretsFor(network, url).forEach((secret) => secrets.add(secret));
  try {
    // A token may be renewed on the way.
    const result = await work(answeredBy).finally(() => answeredBy(asked));
    const redacted = redact(result, [...secrets]);
    const marks = countMarks(result);
    if (marks > 0 && marks === countMarks(redacted)) report({ type: 'verbatim' });
    return redacted;
  } catch (error) {
    signal.throwIfAborted();
    const failure = redact(toFailure(error), [...secrets]);
    throw isFatal(error) ? fatalError(failure) : new FlowError(failure);
  }
}
