import { APIError } from 'openai/core/error';
import type { EffectContext } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { objectOf, listOf, textOf } from '../../core/json.ts';
import { sleep } from '../host/sleep.ts';
import { diagnose, type Target } from './diagnose.ts';
import { errors } from './errors.ts';
import { messageOf } from './provider-error.ts';

const longestWaitMs = 60_000;

/** Waits until the request may go again, adding the failure's code to `causes`, or throws the named failure. */
export async function waitToRetry(
  error: unknown,
  causes: string[],
  target: Target,
  { signal, report }: Omit<EffectContext, 'span'>,
): Promise<void> {
  signal.throwIfAborted();
  const { failure: cause, retries, perMinute } = diagnose(error, target);
  const retried = causes.length;
  const alike = causes.filter((code) => code === cause.code).length;
  if (retried >= target.endpoint.maxRetries || alike >= retries) throw new FlowError(cause);
  causes.push(cause.code);
  const asked = error instanceof APIError ? waitAskedIn(error as APIError) : undefined;
  const usual =
    perMinute && alike > 0 ? Math.min(20_000 * alike ** 2, longestWaitMs) : Math.min(500 * 2 ** retried, 8000);
  const ms = Math.ceil(asked ?? usual * (1 - Math.random() / 4));
  if (ms > longestWaitMs) {
    throw new FlowError(errors.waitTooLong({ cause, seconds: Math.ceil(ms / 1000), limit: longestWaitMs / 1000 }));
  }
  report({ type: 'wait', ms, attempt: retried + 1, cause });
  await sleep(ms, signal);
}

/** A browser may hide the headers, and Gemini sends none, so the body counts too. */
function waitAskedIn(error: APIError): number | undefined {
  const { headers } = error;
  const delay = listOf(objectOf(error.error).details)
    .map(objectOf)
    .find((detail) => detail.retryDelay)?.retryDelay;
  const after = headers?.get('retry-after') || 'never';
  const ms = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
    durationMs(textOf(delay)),
    durationMs(/(?:retry|try again) (?:in|after) (\d[\d.hms]*(?: seconds?)?)/i.exec(messageOf(error))?.[1] ?? ''),
  ].find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

const unitMs = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** Reads `36s`, `1m2.5s`, `120ms` or `8 seconds`. NaN for anything else. */
function durationMs(text: string): number {
  const parts = [...text.matchAll(/([\d.]+) ?(ms|[hms])/g)];
  if (parts.length === 0) return NaN;
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * unitMs[unit as keyof typeof unitMs], 0);
}
