import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import sniffEncoding from 'html-encoding-sniffer';
import { toBase64 } from '../../core/base64.ts';
import { errors as engineErrors } from '../../core/engine/errors.ts';
import type { EffectContext, HttpRequest, HttpResponse } from '../../core/engine/host.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { parseJson, type Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { readBody } from './body.ts';
import { errors } from './errors.ts';
import { unsentHeaders } from './forbidden-headers.ts';
import { resolveUrl, type Network } from './network.ts';
import { fetchOutbound, withDeadline } from './outbound.ts';
import { withRedaction } from './redact.ts';

/** The `http` effect. */
export function sendHttp(network: Network, request: HttpRequest, context: EffectContext): Promise<HttpResponse> {
  const warn = (warning: Failure): void => context.report({ type: 'warning', warning });
  return withRedaction(network, request, context, (answeredBy) => {
    const { headers, credential, slots, timeoutMs } = request;
    const method = request.method.toUpperCase();
    const url = resolveUrl(network, request.url);
    if (request.body && (method === 'GET' || method === 'HEAD')) throw new FlowError(errors.bodyNotAllowed({ method }));
    checkCharset(request);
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

function charsetOf(contentType: string): string | undefined {
  return /charset="?([\w:.-]+)/i.exec(contentType)?.[1];
}

/** A body always goes as UTF-8. Under another label only ASCII reads the same, and in a wide encoding not even that. */
function checkCharset({ headers, body }: HttpRequest): void {
  const [, contentType = ''] = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type') ?? [];
  const charset = charsetOf(contentType);
  if (!body || !charset || /^utf-?8$/i.test(charset)) return;
  // Escapes that are no UTF-8 decode to U+FFFD. The author wrote those in the named charset.
  const form = /x-www-form-urlencoded/i.test(contentType) ? [...new URLSearchParams(body)].join() : '';
  const sent = form.includes('\ufffd') ? body : body + form;
  if (/^(utf-?(16|32)|ucs)/i.test(charset) || /\P{ASCII}/u.test(sent)) throw new FlowError(errors.charset({ charset }));
}

const jsonType = /^(?!application\/stream\+json).*[/+](json|x-json|x-amz-json-[\d.]+)$/;
const xmlType = /[/+]xml$/;
const textType =
  /^(text|message)\/|[/+](x-)?(xml|yaml|toml|csv|sql|sh|jwt|graphql|javascript|ecmascript|www-form-urlencoded|ndjson|json|jsonl|jsonlines|json-seq)$/;
/** Many servers give JSON one of these labels, or none. */
const looseTypes = ['', 'text/plain', 'text/html'];

/** A body as JSON, text or `{ mediaType, size, base64 }`, whichever its media type says. */
function decodeBody(
  bytes: Uint8Array,
  { headers, status }: Response,
  { origin }: URL,
  warn: (warning: Failure) => void,
): Json {
  if (bytes.length === 0) return null;
  const contentType = headers.get('content-type') ?? '';
  const mediaType = contentType
    .replace(/[;,].*/, '')
    .trim()
    .toLowerCase();
  const isJson = jsonType.test(mediaType);
  const asBytes = (): Json => ({ mediaType, size: bytes.length, base64: toBase64(bytes) });
  if (mediaType && !isJson && !textType.test(mediaType)) return asBytes();

  const encoding = encodingOf(bytes, mediaType, charsetOf(contentType));
  const text = legacyHookDecode(bytes, encoding);
  if (!mediaType && /[\0\ufffd]/.test(text)) return asBytes();
  if (text.includes('\ufffd')) warn(errors.unreadable({ origin, encoding }));
  if (isJson && !text.trim()) return null;
  if (!isJson && !(looseTypes.includes(mediaType) && /^\s*[[{]/.test(text))) return text;
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof RangeError) throw new FlowError(engineErrors.deepData({ limit: limits.dataDepth }));
    // An error status already says that this is no result, and tells more than the broken JSON would.
    if (!isJson || status >= 400) return text;
    throw new FlowError(errors.brokenJson({ origin, size: bytes.length }));
  }
}

function encodingOf(bytes: Uint8Array, mediaType: string, charset: string | undefined): string {
  const start = xmlType.test(mediaType) ? String.fromCharCode(...bytes.subarray(0, 200)) : '';
  return sniffEncoding(bytes, {
    // Only HTML names its encoding in a <meta>, which this flag turns off.
    xml: mediaType !== 'text/html',
    transportLayerEncodingLabel: charset ?? /^<\?xml[^>]*encoding=["']([\w:.-]+)/.exec(start)?.[1],
    defaultEncoding: 'UTF-8',
  });
}
