import { FlowError, type Failure } from '../../core/failure.ts';
import { baseName } from '../../core/files/media-types.ts';
import { own } from '../../core/json.ts';
import { escapes, percentDecoded } from '../../core/text.ts';
import { isForbiddenHeader } from '../http/forbidden-headers.ts';
import { errors } from './errors.ts';
import { shellWords, unmarked, variables } from './shell-words.ts';

/** With `isFile`, the value is the path of a file to upload. */
export type FormPart = { name: string; value: string; type?: string; isFile?: true; filename?: string };

/** The request that curl would send. Its texts may hold the shell's variables, marked as in `shellWords`. */
export interface CurlRequest {
  method: string;
  url: string;
  headers: [name: string, value: string][];
  /** `user:password`, for Basic authentication. */
  login?: string;
  body?: string;
  /** The path of a file whose bytes are the body. */
  file?: string;
  form: FormPart[];
  timeoutMs?: number;
  /** What was left out, or read otherwise than a shell would. */
  notes: Failure[];
}

type Draft = Pick<CurlRequest, 'login' | 'body' | 'file' | 'form' | 'timeoutMs'> & {
  url?: string;
  method?: string;
  /** By lower-case name. `-H 'Accept:'` gives no value, and keeps curl from adding one. */
  headers: Map<string, [name: string, value: string | undefined]>;
  query: string[];
  flags: Set<string>;
  unused: string[];
};

const longNames: Record<string, string> = {
  X: 'request', H: 'header', d: 'data', F: 'form', u: 'user', b: 'cookie', A: 'user-agent', e: 'referer', G: 'get',
  I: 'head', g: 'globoff', m: 'max-time', T: 'upload-file', r: 'range', o: 'output', w: 'write-out', x: 'proxy',
  c: 'cookie-jar', D: 'dump-header',
}; // prettier-ignore

/** These say how curl connects or what it prints, and change nothing in the request. */
const unusedFlag =
  /^([sSLkivfqNOJ046#]|compressed|silent|show-(error|headers)|location(-trusted)?|insecure|include|verbose|fail(-with-body)?|no-[\w-]+|http[\d.]+[\w-]*|ipv[46]|progress-bar|remote-(header-)?name|tlsv[\d.]+|ssl-no-revoke)$/;
const unusedOption =
  /^(output|write-out|proxy|cookie-jar|dump-header|connect-timeout|retry(-delay|-max-time)?|max-redirs|cacert|proto)$/;
const requestFlag = /^(get|head|globoff|basic)$/;

const options: Record<string, (draft: Draft, value: string) => unknown> = {
  url: setUrl,
  request: (draft, value) => (draft.method = value.toUpperCase()),
  header(draft, line) {
    const [, name, mark, value = ''] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*(:|;(?=\s*$))(.*)$/.exec(inline(line).trim()) ?? [];
    if (!name) throw badValue('--header', line);
    addHeader(draft, name, value.trim() || (mark === ';' ? '' : undefined));
  },
  data: (draft, value) => addData(draft, inline(value)),
  'data-ascii': (draft, value) => addData(draft, inline(value)),
  'data-binary': (draft, value) => (value.startsWith('@') ? setFile(draft, value.slice(1)) : addData(draft, value)),
  'data-raw': addData,
  'data-urlencode': (draft, value) => addData(draft, urlEncoded(value)),
  'url-query': (draft, value) => draft.query.push(value.startsWith('+') ? value.slice(1) : urlEncoded(value)),
  json(draft, value) {
    draft.body = (draft.body ?? '') + inline(value);
    draft.flags.add('json');
  },
  form: (draft, value) => draft.form.push(formPart(value)),
  'form-string'(draft, pair) {
    const [name, value] = split(pair);
    if (value === undefined) throw badValue('--form-string', pair);
    draft.form.push({ name, value });
  },
  user: (draft, value) => (draft.login = value),
  'oauth2-bearer': (draft, value) => addHeader(draft, 'Authorization', `Bearer ${value}`),
  cookie: (draft, value) => addHeader(draft, 'Cookie', value),
  'user-agent': (draft, value) => addHeader(draft, 'User-Agent', value),
  referer: (draft, value) => addHeader(draft, 'Referer', value),
  range: (draft, value) => addHeader(draft, 'Range', `bytes=${value}`),
  'max-time'(draft, value) {
    if (!/^\d{0,6}\.?\d+$/.test(value)) throw badValue('--max-time', value);
    // Postman writes 0, which is no limit. A node always has one.
    if (Number(value) === 0) draft.unused.push('--max-time 0');
    else draft.timeoutMs = Math.ceil(Number(value) * 1000);
  },
  'upload-file'(draft, value) {
    setFile(draft, value);
    draft.flags.add('upload');
  },
};

/** What a copy from a web page brings along: a code fence, comment lines and a prompt. */
const lead = /^\s*(?:(?:```|#)[^\n]*\n\s*)*(?:[$%>]\s+)?(?=curl(?:\.exe)?\s)/i;

export function isCurl(text: string): boolean {
  return lead.test(text);
}

/** Reads a cURL command for bash, cmd or PowerShell. */
export function readCurl(command: string): CurlRequest {
  if (!isCurl(command)) throw new FlowError(errors.notCurl());
  const { words, notes } = shellWords(
    command
      .replace(lead, '')
      .trimEnd()
      .replace(/\n```$/, ''),
  );
  const draft = readArguments(words.slice(1));
  const { flags, file, form, timeoutMs, unused } = draft;
  const body = flags.has('get') ? undefined : draft.body;
  if (draft.body !== undefined && form.length > 0) throw new FlowError(errors.curlTwoBodies());
  if (file !== undefined && (draft.body !== undefined || form.length > 0 || flags.has('get'))) inline(`@${file}`);
  const hasBody = body !== undefined || file !== undefined || form.length > 0;
  const method = draft.method ?? (flags.has('head') ? 'HEAD' : flags.has('upload') ? 'PUT' : hasBody ? 'POST' : 'GET');
  if (!/^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/.test(method)) throw badValue('--request', method);
  // Postman and Swagger add `--data ''` to a GET.
  const bodyless = method === 'GET' || method === 'HEAD';
  if (bodyless && (body || file || form.length > 0)) throw new FlowError(errors.curlBody({ method }));

  if (flags.has('json')) for (const name of ['Content-Type', 'Accept']) defaultHeader(draft, name, 'application/json');
  if (body !== undefined && !bodyless) defaultHeader(draft, 'Content-Type', 'application/x-www-form-urlencoded');
  const address = addressOf(draft);
  // With -T, an address that ends in a folder gets the file's name.
  const url =
    file && flags.has('upload')
      ? address.replace(/^([^?]*\/)(?=\?|$)/, (folder) => folder + escapes.form(baseName(unmarked(file))))
      : address;
  if (unused.length > 0) notes.push(errors.curlOptions({ options: [...new Set(unused)].join(', ') }));
  const headers = sendableHeaders(draft, notes);
  // A header that is given replaces the one that curl would make.
  const login = draft.headers.has('authorization') ? undefined : draft.login;
  return { method, url, headers, login, body: body || undefined, ...(file && { file }), form, timeoutMs, notes };
}

function readArguments(words: string[]): Draft {
  const draft: Draft = { headers: new Map(), query: [], form: [], flags: new Set(), unused: [] };
  const rest = words.toReversed();
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (!/^-./s.test(word)) {
      setUrl(draft, word);
      continue;
    }
    // Short options run together, and the last may carry its value: `-sXPOST`.
    const isLong = word.startsWith('--');
    const [written, attached] = isLong ? split(word.slice(2)) : [word.charAt(1), word.slice(2) || undefined];
    const option = unmarked(`${isLong ? '--' : '-'}${written}`);
    const name = own(longNames, written) ?? written;
    if (own(options, name) || unusedOption.test(name)) {
      const value = attached ?? rest.pop();
      if (value === undefined) throw new FlowError(errors.curlNoValue({ option }));
      if (unusedOption.test(name)) draft.unused.push(option);
      own(options, name)?.(draft, value);
    } else if (requestFlag.test(name) || unusedFlag.test(name)) {
      if (unusedFlag.test(name)) draft.unused.push(option);
      draft.flags.add(name);
      if (attached && !isLong) rest.push(`-${attached}`);
    } else {
      throw new FlowError(errors.curlOption({ option }));
    }
  }
  return draft;
}

/** Also moves a `user:password@` from the address to the draft. */
function addressOf(draft: Draft): string {
  const written = draft.url?.trim();
  if (!written) throw new FlowError(errors.curlUrl());
  const [, scheme, user, host = '', rest = ''] = /^([a-z][\w+.-]*:\/\/)?(?:([^/?#]*)@)?([^/?#]*)([^#]*)/is.exec(
    written,
  )!;
  const start = (scheme ?? (/^([\w-]+|[\d.]+|\[::1\])(:\d+)?$/.test(host) ? 'http://' : 'https://')) + host;
  // For curl, `[1-3]` and `{a,b}` stand for several requests. Browsers escape them.
  const several = !draft.flags.has('globoff') && /(?<!\\)(\[\d+-\d+\]|\{[^{}":]*,[^{}":]*\})/.test(rest);
  if (several || !/^https?:\/\/[^\0{}$]+$/i.test(start) || !URL.canParse(`${start}/`))
    throw new FlowError(errors.curlAddress({ url: unmarked((scheme ?? '') + host + rest) }));
  if (user) draft.login ??= percentDecoded(user);
  const path = rest.replace(/\\([[\]{}])/g, '$1');
  const query = [...draft.query, ...(draft.flags.has('get') && draft.body ? [draft.body] : [])].join('&');
  return start + path + (query && (/[?&]$/.test(path) ? '' : path.includes('?') ? '&' : '?') + query);
}

/** Sent from a script, each of these needs the server's permission in a preflight, which it seldom gives. */
const browserHeader = /^(priority|upgrade-insecure-requests|authority|alt-used|x-client-data)$/i;
const cacheHeader = /^(pragma|cache-control|if-none-match|if-modified-since)$/i;

function sendableHeaders({ headers, form }: Draft, notes: Failure[]): CurlRequest['headers'] {
  const fromBrowser = [...headers.keys()].some((name) => /^sec-(fetch|ch)-/.test(name));
  const kept: CurlRequest['headers'] = [];
  const forbidden: string[] = [];
  const added: string[] = [];
  for (const [name, value] of headers.values()) {
    // The type of a form is written along with its boundary.
    if (value === undefined || (form.length > 0 && /^content-type: *multipart\/form-data/i.test(`${name}:${value}`)))
      continue;
    if (isForbiddenHeader(name)) forbidden.push(name);
    else if (browserHeader.test(name) || (fromBrowser && cacheHeader.test(name))) added.push(name);
    else kept.push([name, value]);
  }
  if (forbidden.length > 0) notes.push(errors.curlForbidden({ names: forbidden.join(', ') }));
  if (added.length > 0) notes.push(errors.curlBrowser({ names: added.join(', ') }));
  return kept;
}

/** A header that is given twice means the same as its values in one line. */
function addHeader({ headers }: Draft, name: string, value: string | undefined): void {
  const earlier = headers.get(name.toLowerCase())?.[1];
  const repeated = earlier && value && earlier !== value;
  headers.set(name.toLowerCase(), [name, repeated ? `${earlier}, ${value}` : (value ?? earlier)]);
}

function defaultHeader(draft: Draft, name: string, value: string): void {
  if (!draft.headers.has(name.toLowerCase())) addHeader(draft, name, value);
}

function setFile(draft: Draft, path: string): void {
  if (draft.file !== undefined || !path) inline(`@${path}`);
  draft.file = path;
}

function addData(draft: Draft, value: string): void {
  draft.body = draft.body ? `${draft.body}&${value}` : value;
}

/** In quotes, a value may hold `;` and start with `@`. */
const formValue = /^\s*(?:"((?:\\.|[^"\\])*)"\s*|([^;]*))(?:;\s*type=([^;]+(?:;\s*charset=[^;]+)?))?$/s;

function formPart(pair: string): FormPart {
  const [name, written = ';'] = split(pair);
  const [, quotedPath, path, rest = ''] =
    /^@(?:"([^"]+)"|([^;,"]+))((?:;\s*(?:type|filename)=[^;]+)*)$/s.exec(written) ?? [];
  const value = quotedPath ?? path;
  if (value) {
    const [type, filename] = ['type', 'filename'].map((key) => new RegExp(`;\\s*${key}="?([^;"]+)`).exec(rest)?.[1]);
    return { name, value, type, isFile: true, filename };
  }
  if (/^[@<]/.test(written)) inline(`@${written.slice(1).replace(/;.*|"/gs, '')}`);
  const [read, quoted, bare = '', type] = formValue.exec(written) ?? [];
  if (read === undefined) throw badValue('--form', pair);
  return { name, value: quoted?.replace(/\\(["\\])/g, '$1') ?? bare.trim(), type };
}

function split(pair: string): [name: string, value?: string] {
  const at = pair.indexOf('=');
  return at < 0 ? [pair] : [pair.slice(0, at), pair.slice(at + 1)];
}

function badValue(option: string, value: string): FlowError {
  return new FlowError(errors.curlValue({ option, value: unmarked(value).slice(0, 80) }));
}

function inline(value: string): string {
  if (value.startsWith('@')) throw new FlowError(errors.curlFile({ file: unmarked(value.slice(1)) }));
  return value;
}

function urlEncoded(pair: string): string {
  const [name, value = ''] = pair.includes('=') ? split(pair) : ['', inline(pair.replace(/^[^@]*@/, '@'))];
  const encode = (part: string, index: number): string =>
    index % 2 ? `\0${part}\0` : new URLSearchParams({ '': part }).toString().slice(1);
  return (name && `${name}=`) + value.split(variables).map(encode).join('');
}

function setUrl(draft: Draft, value: string): void {
  if (draft.url !== undefined) throw new FlowError(errors.curlStray({ word: unmarked(value).slice(0, 80) }));
  draft.url = value;
}
