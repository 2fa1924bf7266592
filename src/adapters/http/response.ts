import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import sniffEncoding from 'html-encoding-sniffer';
import { errors as engineErrors } from '../../core/engine/errors.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { parseJson, type Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { toBase64 } from './base64.ts';
import { errors } from './errors.ts';

const jsonType = /^(?!application\/stream\+json).*[/+](json|x-json|x-amz-json-[\d.]+)$/;
const xmlType = /[/+]xml$/;
const textType =
  /^(text|message)\/|[/+](x-)?(xml|yaml|toml|csv|sql|sh|jwt|graphql|javascript|ecmascript|www-form-urlencoded|ndjson|json|jsonl|jsonlines|json-seq)$/;
/** Many servers give JSON one of these labels, or none. */
const looseTypes = ['', 'text/plain', 'text/html'];

/** A body as JSON, text or `{ mediaType, size, base64 }`, whichever its media type says. */
export function decodeBody(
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

  const encoding = encodingOf(bytes, mediaType, /charset="?([\w:.-]+)/i.exec(contentType)?.[1]);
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
