import { errors as engineErrors } from '../../core/engine/errors.ts';
import type { EffectContext, HttpRequest, HttpResponse } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { parseJson, type Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { toBase64 } from './base64.ts';
import { readBody } from './body.ts';
import { errors } from './errors.ts';
import { resolveUrl, type Network } from './network.ts';
import { reach, withDeadline } from './reach.ts';
import { exchange } from './redact.ts';

/** The `http` effect. A body that is not text comes back as `{ mediaType, size, base64 }`. */
export function sendHttp(network: Network, request: HttpRequest, context: EffectContext): Promise<HttpResponse> {
  return exchange(network, request, context, () => {
    const { headers, body, credential, timeoutMs } = request;
    const method = request.method.toUpperCase();
    const url = resolveUrl(network, request.url);
    if (body && (method === 'GET' || method === 'HEAD')) throw new FlowError(errors.bodyNotAllowed({ method }));
    return withDeadline(url, timeoutMs, context.signal, async (signal) => {
      const response = await reach(network, url, { method, headers, body: body || undefined, credential, signal });
      const bytes = await readBody(response, url);
      return {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: toBody(bytes, response.headers.get('content-type') ?? ''),
      };
    });
  });
}

function toBody(bytes: Uint8Array, contentType: string): Json {
  if (bytes.length === 0) return null;
  const mediaType = contentType.replace(/;.*/, '').trim().toLowerCase();
  const text = toText(bytes, /charset="?([\w-]+)/i.exec(contentType)?.[1]);
  if (text === undefined || text.includes('\0')) return { mediaType, size: bytes.length, base64: toBase64(bytes) };
  // Many servers label JSON as plain text. A bare `42` is a number only when it is declared to be JSON.
  const parsed = mediaType.endsWith('json') || /^\s*[[{]/.test(text) ? toJson(text) : undefined;
  return parsed === undefined ? text : parsed;
}

function toJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw new FlowError(engineErrors.deepData({ limit: limits.dataDepth }));
    return undefined;
  }
}

function toText(bytes: Uint8Array, charset: string | undefined): string | undefined {
  try {
    return new TextDecoder(charset, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
