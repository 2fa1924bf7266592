import { APIError } from 'openai/core/error';
import type { EffectContext } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { sleep } from '../host/sleep.ts';
import { diagnose, type Target } from './diagnose.ts';
import { errors } from './errors.ts';

const longestWaitMs = 60_000;

/** Waits until the request may go again, adding the failure's code to `causes`, or throws the named failure. */
export async function waitToRetry(
  error: unknown,
  causes: string[],
  target: Target,
  { signal, report }: Omit<EffectContext, 'span'>,
): Promise<void> {
  signal.throwIfAborted();
  const { failure: cause, retries } = diagnose(error, target);
  const retried = causes.length;
  const alike = causes.filter((code) => code === cause.code).length;
  if (retried >= target.endpoint.maxRetries || alike >= retries) throw new FlowError(cause);
  causes.push(cause.code);
  const asked = error instanceof APIError ? retryAfter((error as APIError).headers) : undefined;
  const ms = Math.ceil(asked ?? Math.min(500 * 2 ** retried, 8000) * (1 - Math.random() / 4));
  if (ms > longestWaitMs) {
    throw new FlowError(errors.waitTooLong({ cause, seconds: Math.ceil(ms / 1000), limit: longestWaitMs / 1000 }));
  }
  report({ type: 'wait', ms, attempt: retried + 1, cause });
  await sleep(ms, signal);
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') || 'never';
  const ms = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}
