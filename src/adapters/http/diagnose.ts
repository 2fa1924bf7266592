import type { Failure } from '../../core/failure.ts';
import { errors } from './errors.ts';
import { isForbiddenHeader } from './forbidden-headers.ts';
import type { Network } from './network.ts';

const probeMs = 3000;

/** Names why `fetch` rejected. Node gives a cause; a browser gives none, so there the likely one is inferred. */
export async function diagnose(
  error: unknown,
  url: URL,
  network: Network,
  sent?: { method?: string; headers: Headers },
): Promise<Failure> {
  const { base } = network;
  const origin = url.host ? url.origin : url.pathname;
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Error) return fromCause(cause, origin);
  if (globalThis.navigator?.onLine === false) return errors.offline({ origin });
  if (base.protocol === 'file:' || url.origin === base.origin) {
    return errors.unreachable({ origin, reason: error instanceof Error ? error.message : String(error) });
  }
  const loopback = /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(url.hostname);
  if (base.protocol === 'https:' && url.protocol === 'http:' && !loopback) return errors.mixedContent({ origin });
  if (await isSilent(origin, network)) return errors.noAnswer({ origin });
  const asked = sent ? needingPermission(sent.method ?? 'GET', sent.headers).join(', ') : '';
  return asked ? errors.preflight({ origin, page: base.origin, asked }) : errors.cors({ origin, page: base.origin });
}

/** A browser fails alike for CORS and for a closed port. A bare request that does not ask to read the answer needs no CORS. */
function isSilent(origin: string, network: Network): Promise<boolean> {
  const signal = AbortSignal.timeout(probeMs);
  const init = { method: 'HEAD', mode: 'no-cors', credentials: 'omit', referrerPolicy: 'no-referrer', signal } as const;
  return (network.fetch ?? fetch)(origin, init).then(
    () => false,
    () => !signal.aborted,
  );
}

/** What a browser asks a server about before it sends a request, by the Fetch standard's safelists. */
function needingPermission(method: string, headers: Headers): string[] {
  const simpleType = /^(application\/x-www-form-urlencoded|multipart\/form-data|text\/plain)/i;
  const isSafe = ([name, value]: [string, string]): boolean =>
    /^(accept|accept-language|content-language|range)$/.test(name) ||
    (name === 'content-type' && simpleType.test(value)) ||
    isForbiddenHeader(name);
  const names = [...headers].filter((header) => !isSafe(header)).map(([name]) => name);
  return ['GET', 'HEAD', 'POST'].includes(method) ? names : [method, ...names];
}

export function fromCause({ code = '', message }: Error & { code?: string }, origin: string): Failure {
  if (code === 'ECONNREFUSED') return errors.refused({ origin });
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return errors.unknownHost({ origin });
  if (code === 'ECONNRESET' || code === 'EPIPE' || code === 'UND_ERR_SOCKET') return errors.dropped({ origin });
  if (/CERT|SSL|TLS|SIGNATURE/.test(code)) return errors.certificate({ origin, reason: code });
  return errors.unreachable({ origin, reason: message || code });
}
