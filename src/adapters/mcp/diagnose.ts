import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';

export function statusOf(error: unknown): number {
  return error instanceof Error && 'status' in error ? Number(error.status) : 0;
}

export function diagnose(error: unknown, { origin }: URL, connected: boolean): Failure {
  if (error instanceof FlowError) return error.failure;
  const status = statusOf(error);
  if (status === 401 || status === 403) return errors.unauthorized({ origin, status });
  // An error page is no use in a message, and cutting it short could leave half a secret that redaction would miss.
  const { message } = toFailure(error);
  const reason = status && message.length > 500 ? `HTTP ${status}` : message;
  return connected || status === 429 || status >= 500
    ? errors.server({ origin, reason })
    : errors.notMcp({ origin, reason: status ? `HTTP ${status}` : reason });
}
