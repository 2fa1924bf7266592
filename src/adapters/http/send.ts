import type { EffectContext, HttpRequest, HttpResponse } from '../../core/engine/host.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { readBody } from './body.ts';
import { errors } from './errors.ts';
import { unsentHeaders } from './forbidden-headers.ts';
import { resolveUrl, type Network } from './network.ts';
import { fetchOutbound, withDeadline } from './outbound.ts';
import { exchange } from './redact.ts';
import { decodeBody } from './response.ts';

/** The `http` effect. */
export function sendHttp(network: Network, request: HttpRequest, context: EffectContext): Promise<HttpResponse> {
  const warn = (warning: Failure): void => context.report({ type: 'warning', warning });
  return exchange(network, request, context, (answeredBy) => {
    const { headers, credential, slots, timeoutMs } = request;
    const method = request.method.toUpperCase();
    const url = resolveUrl(network, request.url);
    if (request.body && (method === 'GET' || method === 'HEAD')) throw new FlowError(errors.bodyNotAllowed({ method }));
    return withDeadline(url, timeoutMs, context.signal, async (signal) => {
      const outgoing = { method, headers, body: request.body || undefined, credential, slots, signal };
      const response = await fetchOutbound(network, url, { ...outgoing, fromHttpNode: true });
      const unsent = unsentHeaders(Object.keys(headers));
      if (unsent.length > 0) warn(errors.unsentHeaders({ names: unsent.join(', ') }));
      if (response.url) answeredBy(new URL(response.url));
      const body = decodeBody(await readBody(response, url), response, url, warn);
      const verbatim = countMarks(body);
      return {
        status: response.status,
        // Iterating gives each Set-Cookie on its own, and `get` gives them all.
        headers: Object.fromEntries([...response.headers.keys()].map((name) => [name, response.headers.get(name)!])),
        body,
        ...(verbatim > 0 && { verbatim }),
      };
    });
  });
}
