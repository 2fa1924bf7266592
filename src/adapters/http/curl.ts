import { FlowError } from '../../core/failure.ts';
import { own, tryParseJson, type JsonObject } from '../../core/json.ts';
import { toBase64 } from './base64.ts';
import { errors } from './errors.ts';
import { isForbiddenHeader } from './forbidden-headers.ts';
import { literalText, mapStrings } from './literal.ts';
import { findSecret, type FoundSecret } from './secrets.ts';
import { shellWords } from './shell-words.ts';

export type CurlImport = {
  /** An HTTP node's config. It holds no secret, and names the credential of `secrets[0]`. */
  config: JsonObject;
  /** Headers that were left out because a browser will not send them. */
  forbiddenHeaders: string[];
  /** A node sends one credential, so any after the first were removed and need pointing out. */
  secrets: Omit<FoundSecret, 'config'>[];
};

type Draft = {
  url?: string;
  method?: string;
  headers: Map<string, [name: string, value: string]>;
  data: string[];
  query: string[];
  form: [name: string, value: string][];
  get?: boolean;
  timeoutMs?: number;
};

const longNames: Record<string, string> = {
  X: 'request', H: 'header', d: 'data', F: 'form', u: 'user', b: 'cookie', A: 'user-agent', e: 'referer', G: 'get',
  I: 'head', m: 'max-time', T: 'upload-file', o: 'output', w: 'write-out', x: 'proxy', c: 'cookie-jar', D: 'dump-header',
}; // prettier-ignore

const ignoredFlag =
  /^([sSLkivfgNOJ046#]|compressed|silent|show-error|location(-trusted)?|insecure|include|verbose|fail(-with-body)?|globoff|no-[\w-]+|http[\d.]+[\w-]*|ipv[46]|basic|progress-bar|remote-name|path-as-is|tlsv[\d.]+|ssl-no-revoke)$/;
const ignoredOption =
  /^(output|write-out|proxy|cookie-jar|dump-header|connect-timeout|retry(-delay|-max-time)?|max-redirs|cacert)$/;

const flags: Record<string, (draft: Draft) => unknown> = {
  get: (draft) => (draft.get = true),
  head: (draft) => (draft.method = 'HEAD'),
};

const addData = (draft: Draft, value: string): number => draft.data.push(inline(value));

const options: Record<string, (draft: Draft, value: string) => unknown> = {
  url: (draft, value) => (draft.url ??= value),
  request: (draft, value) => (draft.method = value.toUpperCase()),
  header: (draft, value) => {
    const [, name, text] = /^([^:;\s]+)\s*(?::\s*(\S.*)|;\s*)$/s.exec(inline(value)) ?? [];
    if (name) addHeader(draft, name, text?.trim() ?? '');
  },
  data: addData,
  'data-ascii': addData,
  'data-binary': addData,
  'data-raw': (draft, value) => draft.data.push(value),
  'data-urlencode': (draft, value) => draft.data.push(urlEncoded(value)),
  'url-query': (draft, value) => draft.query.push(urlEncoded(value)),
  json: (draft, value) => {
    addData(draft, value);
    for (const name of ['Content-Type', 'Accept']) defaultHeader(draft, name, 'application/json');
  },
  form: (draft, value) => draft.form.push([split(value)[0], inline(split(value)[1].replace(/^"(.*)"$/s, '$1'))]),
  'form-string': (draft, value) => draft.form.push(split(value)),
  user: (draft, value) =>
    addHeader(draft, 'Authorization', `Basic ${toBase64(value.includes(':') ? value : `${value}:`)}`),
  'oauth2-bearer': (draft, value) => addHeader(draft, 'Authorization', `Bearer ${value}`),
  cookie: (draft, value) => addHeader(draft, 'Cookie', value),
  'user-agent': (draft, value) => addHeader(draft, 'User-Agent', value),
  referer: (draft, value) => addHeader(draft, 'Referer', value),
  'max-time': (draft, value) => (draft.timeoutMs = Math.round(Number(value) * 1000)),
  'upload-file': (_draft, value) => inline(`@${value}`),
};

export function isCurl(text: string): boolean {
  return /^\s*(\$\s+)?curl(\.exe)?\s/i.test(text);
}

/** Turns a cURL command, for bash or cmd, into an HTTP node's config. */
export function parseCurl(command: string): CurlImport {
  if (!isCurl(command)) throw new FlowError(errors.notCurl());
  const draft = readArguments(shellWords(command.replace(/^\s*(\$\s+)?/, '').trimEnd()).slice(1));
  const forbiddenHeaders = [...draft.headers.values()].map(([name]) => name).filter(isForbiddenHeader);
  let config = mapStrings(toConfig(draft), literalText) as JsonObject;
  const secrets: CurlImport['secrets'] = [];
  for (let found = findSecret(config); found; found = findSecret(config)) {
    const { config: cleaned, ...secret } = found;
    secrets.push(secret);
    config = { ...cleaned, credential: (secrets[0] ?? secret).credential };
  }
  return { config, forbiddenHeaders, secrets };
}

function readArguments(words: string[]): Draft {
  const draft: Draft = { headers: new Map(), data: [], query: [], form: [] };
  const rest = words.reverse();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (!/^-./.test(word)) {
      draft.url ??= word;
      continue;
    }
    // Short options run together, and the last may carry its value: `-sXPOST`.
    const [written, attached] = word.startsWith('--') ? split(word.slice(2)) : [word.charAt(1), word.slice(2)];
    const name = own(longNames, written) ?? written;
    if (own(options, name) || ignoredOption.test(name)) {
      const value = attached || (rest.pop() ?? '');
      own(options, name)?.(draft, value);
    } else if (own(flags, name) || ignoredFlag.test(name)) {
      own(flags, name)?.(draft);
      if (attached && written.length === 1) rest.push(`-${attached}`);
    } else {
      throw new FlowError(errors.curlOption({ option: written.length === 1 ? `-${written}` : `--${written}` }));
    }
  }
  return draft;
}

function toConfig(draft: Draft): JsonObject {
  if (!draft.url) throw new FlowError(errors.curlUrl());
  // Browsers escape brackets and braces, which curl would otherwise expand.
  const address = draft.url.replace(/\\([[\]{}])/g, '$1').replace(/#.*/s, '');
  const query = [...draft.query, ...(draft.get ? draft.data : [])].join('&');
  const scheme = /^[a-z][\w+.-]*:\/\//i.test(address)
    ? ''
    : /^(localhost|[\d.]+|\[::1\])([:/]|$)/.test(address)
      ? 'http://'
      : 'https://';
  const body = toBody(draft);
  const headers = [...draft.headers.values()].filter(([name]) => !isForbiddenHeader(name));
  return {
    method: draft.method ?? (body ? 'POST' : 'GET'),
    url: scheme + address + (query && (address.includes('?') ? '&' : '?') + query),
    headers: Object.fromEntries(headers),
    ...body,
    ...(draft.timeoutMs && draft.timeoutMs > 0 ? { timeoutMs: draft.timeoutMs } : {}),
  };
}

/** The body stays text, so that it is sent byte for byte: long integers, key order and repeated names survive. */
function toBody(draft: Draft): JsonObject | undefined {
  if (draft.form.length > 0) {
    const boundary = 'tabloom-form-boundary';
    draft.headers.set('content-type', ['Content-Type', `multipart/form-data; boundary=${boundary}`]);
    const parts = draft.form.map(
      ([name, value]) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`,
    );
    return { bodyType: 'text', body: `${parts.join('')}--${boundary}--\r\n` };
  }
  if (draft.get || draft.data.length === 0) return undefined;
  const body = draft.data.join('&');
  defaultHeader(draft, 'Content-Type', 'application/x-www-form-urlencoded');
  const type = draft.headers.get('content-type')?.[1] ?? '';
  if (/json/i.test(type) && tryParseJson(body) !== undefined) return { bodyType: 'json', body };
  return { bodyType: /urlencoded/i.test(type) ? 'form' : 'text', body };
}

function addHeader(draft: Draft, name: string, value: string): void {
  draft.headers.set(name.toLowerCase(), [name, value]);
}

function defaultHeader(draft: Draft, name: string, value: string): void {
  if (!draft.headers.has(name.toLowerCase())) addHeader(draft, name, value);
}

function split(pair: string): [name: string, value: string] {
  const at = pair.indexOf('=');
  return at < 0 ? [pair, ''] : [pair.slice(0, at), pair.slice(at + 1)];
}

function inline(value: string): string {
  if (value.startsWith('@')) throw new FlowError(errors.curlFile({ file: value.slice(1) }));
  return value;
}

function urlEncoded(pair: string): string {
  const [name, value] = pair.includes('=') ? split(pair) : ['', inline(pair.replace(/^[^@]*@/, '@'))];
  return (name && `${name}=`) + new URLSearchParams({ value }).toString().slice('value='.length);
}
