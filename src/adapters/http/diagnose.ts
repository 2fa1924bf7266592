import type { Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';

/** Names why `fetch` rejected. Node gives a cause; a browser gives none, so there the likely one is inferred. */
export function diagnose(error: unknown, url: URL, base: URL): Failure {
  const origin = url.host ? url.origin : url.pathname;
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Error) return fromCause(cause, origin);
  if (globalThis.navigator?.onLine === false) return errors.offline({ origin });
  if (base.protocol === 'file:' || url.origin === base.origin) {
    return errors.unreachable({ origin, reason: error instanceof Error ? error.message : String(error) });
  }
  const loopback = /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(url.hostname);
  if (base.protocol === 'https:' && url.protocol === 'http:' && !loopback) return errors.mixedContent({ origin });
  return errors.cors({ origin, page: base.origin });
}

function fromCause({ code = '', message }: Error & { code?: string }, origin: string): Failure {
  if (code === 'ECONNREFUSED') return errors.refused({ origin });
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return errors.unknownHost({ origin });
  if (code === 'ECONNRESET' || code === 'EPIPE' || code === 'UND_ERR_SOCKET') return errors.dropped({ origin });
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) return errors.certificate({ origin, reason: code });
  return errors.unreachable({ origin, reason: message || code });
}
