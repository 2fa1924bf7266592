import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { latin1fromString, latin1toString } from '@exodus/bytes/single-byte.js';
import sniffEncoding from 'html-encoding-sniffer';
import { errors as engineErrors } from '../../core/engine/errors.ts';
import type { EffectContext, HttpRequest, HttpResponse } from '../../core/engine/host.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { filesIn, isFile } from '../../core/files/file.ts';
import { baseName, isBinary, mediaTypeOf, nameFor } from '../../core/files/media-types.ts';
import { filesOf } from '../../core/files/run-files.ts';
import { parseJson, type Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { percentDecoded } from '../../core/text.ts';
import { readBody } from './body.ts';
import { errors } from './errors.ts';
import { unsentHeaders } from './forbidden-headers.ts';
import { resolveUrl, secretsFor, type Network } from './network.ts';
import { fetchOutbound, withDeadline } from './outbound.ts';
import { redact, withRedaction } from './redact.ts';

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
      const files = filesOf(context);
      const contents = new Map<string, Blob>();
      for (const file of filesIn(slots?.body)) contents.set(file.id, await files.read(file));
      const outgoing = { method, headers, body: request.body || undefined, credential, slots, contents, signal };
      const response = await fetchOutbound(network, url, { ...outgoing, fromHttpNode: true });
      const unsent = unsentHeaders(Object.keys(headers));
      if (unsent.length > 0) warn(errors.unsentHeaders({ names: unsent.join(', ') }));
      if (response.url) answeredBy(new URL(response.url));
      const bytes = await readBody(response, url);
      const decoded =
        request.asFile && response.ok
          ? asFile(
              bytes,
              response,
              [url, new URL(response.url || url)].flatMap((each) => secretsFor(network, each)),
            )
          : decodeBody(bytes, response, url, warn);
      const body = decoded instanceof Blob ? await files.add(decoded, nameOf(response, url, decoded.type)) : decoded;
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

/** Text always goes as UTF-8. Under another label only ASCII reads the same, and in a wide encoding not even that. */
function checkCharset({ headers, body, slots }: HttpRequest): void {
  if (isFile(slots?.body?.[0])) return;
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

/** A body as JSON, text or bytes, whichever its media type says. */
function decodeBody(
  bytes: Uint8Array<ArrayBuffer>,
  { headers, status }: Response,
  { origin }: URL,
  warn: (warning: Failure) => void,
): Json | Blob {
  if (bytes.length === 0) return null;
  const contentType = headers.get('content-type') ?? '';
  const mediaType = contentType
    .replace(/[;,].*/, '')
    .trim()
    .toLowerCase();
  const isJson = jsonType.test(mediaType);
  const asBytes = (): Blob => new Blob([bytes], { type: mediaType });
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

/** Text loses the credentials that the server echoed, as it would in any other body. Latin-1 keeps all other bytes. */
function asFile(bytes: Uint8Array<ArrayBuffer>, { headers }: Response, secrets: string[]): Blob {
  const content =
    secrets.length === 0 || isBinary(bytes) ? bytes : latin1fromString(redact(latin1toString(bytes), secrets));
  return new Blob([content], { type: mediaTypeOf('', headers.get('content-type') ?? '') });
}

/** The name that the server gives a file, or else the end of its address, with an ending that fits its type. */
function nameOf({ headers }: Response, { pathname }: URL, mediaType: string): string {
  const disposition = headers.get('content-disposition') ?? '';
  const encoded = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]*)"|([^;\s]+))/i.exec(disposition) ?? [];
  const name = baseName(encoded ? percentDecoded(encoded) : quoted || bare || percentDecoded(pathname));
  return /\.\w+$/.test(name) ? name : nameFor(name || 'file', mediaType);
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
