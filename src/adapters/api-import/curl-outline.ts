import { toBase64 } from '../../core/base64.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { fileSchema } from '../../core/flow/json-schema.ts';
import { parseJson, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import { percentDecoded } from '../../core/text.ts';
import { isPlaceholder, isSecretName } from '../secrets/guess.ts';
import { findSuspects, type KnownSecret } from '../secrets/suspects.ts';
import { readCurl, type CurlRequest } from './curl.ts';
import { errors } from './errors.ts';
import { mapStrings, schemaOf } from './literal.ts';
import { unmarked, variables } from './shell-words.ts';

export type Use = 'fixed' | 'parameter' | 'credential';

/** One value of a pasted request. The user decides what becomes of it. */
export interface CurlValue {
  place: 'path' | 'query' | 'header' | 'body' | 'login';
  name: string;
  /** The fields of a JSON body that it lies in, outermost first. */
  parents?: string[];
  /** As it stands in the request, and without the escapes of that place. */
  written: string;
  sample: Json;
  schema: JsonObject;
  /** It only stands for a value, like `$TOKEN` or `<id>`. */
  missing: boolean;
  /** What it can become, with `fixed` last, and the guess that its switches start from. */
  choices: Use[];
  guess: Use;
  maybeSecret: boolean;
}

export interface CurlOutline {
  request: CurlRequest;
  /** An HTTP node's config, with each value's index between two NULs in its place. */
  config: JsonObject;
  values: CurlValue[];
  notes: Failure[];
}

/** A stretch of the request that may become a value of its own. */
type Candidate = Pick<CurlValue, 'place' | 'name' | 'parents' | 'written'> & {
  decode?: (written: string) => Json;
  /** It is JSON without quotes around it, where a credential's text cannot go. */
  bare?: boolean;
  /** Values such as this one usually differ from call to call. */
  varies?: boolean;
  /** It is XML, in which the node escapes a credential. */
  xml?: boolean;
  /** It is the path of a file, which only a parameter can supply. */
  isFile?: boolean;
};

/** Adds a candidate to the outline's values, and gives the text that stands in its place. */
type Offer = (candidate: Candidate) => string;

/** Finds the values in a cURL command that could be parameters or credentials. It decides and stores nothing. */
export function outlineCurl(command: string, known: readonly KnownSecret[] = []): CurlOutline {
  const request = readCurl(command);
  const { method, url, headers, login, timeoutMs } = request;
  const values: CurlValue[] = [];
  const notes = [...request.notes];
  const keep = (value: CurlValue): string => `\0${values.push(value) - 1}\0`;
  const offer: Offer = (candidate) =>
    offerValues(candidate, url, known, (value) => keep({ ...value, parents: candidate.parents }));
  const offerHeader = ([name, text]: [string, string]): [string, string] => {
    if (/^(accept|accept-language|content-type)$/i.test(name) && !text.includes('\0')) return [name, text];
    const [scheme = ''] = /authorization$/i.test(name) ? (/^[\w-]+ +/.exec(text) ?? []) : [];
    return [name, scheme + offer({ place: 'header', name, written: text.slice(scheme.length) })];
  };
  const config = {
    method,
    url: inUrl(url, offer),
    headers: Object.fromEntries([
      ...(login === undefined ? [] : [['Authorization', `Basic ${keep(loginValue(login))}`] as const]),
      ...headers.map(offerHeader),
    ]),
    ...inBody(request, offer, notes),
    ...(timeoutMs && { timeoutMs }),
  };
  // A variable can still stand in a name, where no reference can.
  const [, variable] = /\\u0000([$`].*?)\\u0000/.exec(JSON.stringify(config)) ?? [];
  if (variable) throw new FlowError(errors.curlVariable({ variable }));
  // After a backslash or a brace, `{{` would open no reference, and the request would carry it as text.
  mapStrings(config, (text) =>
    text.replace(variables, (mark, index: number, at: number) => {
      if (!/[\\{]/.test(text.charAt(at - 1))) return mark;
      const value = values[index]!;
      if (!value.choices.includes('fixed'))
        throw new FlowError(errors.curlVariable({ variable: toText(value.sample) }));
      Object.assign(value, { choices: ['fixed'], guess: 'fixed' });
      return mark;
    }),
  );
  return { request, config, values, notes: [...new Map(notes.map((note) => [note.message, note])).values()] };
}

/** Without a colon, curl would ask for the password. */
function loginValue(login: string): CurlValue {
  const missing = login.includes('\0') || !login.includes(':') || login.split(':').some(isPlaceholder);
  return {
    place: 'login',
    name: 'Basic',
    written: toBase64(login),
    sample: unmarked(login),
    schema: {},
    missing,
    choices: missing ? ['credential'] : ['credential', 'fixed'],
    guess: 'credential',
    maybeSecret: true,
  };
}

/** Postman's `{{name}}` and the `:id` of a path, beside the forms that any text may have. */
function isRequestPlaceholder(text: string, place: Candidate['place']): boolean {
  return isPlaceholder(text) || /^\{\{[\w.-]+\}\}$/.test(text) || (place === 'path' && /^:[a-z]\w*$/i.test(text));
}

/** The document says what a GraphQL request does. What differs from call to call is in its `variables`. */
function isGraphQl(name: string, text: string): boolean {
  return name === 'query' && /^\s*((query|mutation|subscription|fragment)\b[^{]*)?\{\s*[\w.#]/.test(text);
}

function offerValues(
  { place, name, written, decode = String, bare, varies, xml, isFile }: Candidate,
  url: string,
  known: readonly KnownSecret[],
  keep: (value: CurlValue) => string,
): string {
  if (isFile) {
    const file = { place, name, written, sample: unmarked(written), schema: { ...fileSchema }, missing: true };
    return keep({ ...file, choices: ['parameter'], guess: 'parameter', maybeSecret: false });
  }
  const missingValue = (text: string, isWhole: boolean, choices: Use[]): string => {
    const own = text.replace(/^\$env:|^\W+|\W+$/g, '');
    const isSecret = !bare && (isSecretName(own) || (place !== 'path' && isWhole && isSecretName(name)));
    return keep({
      place,
      name: isWhole && place !== 'path' ? name : own.toLowerCase(),
      written,
      sample: text,
      schema: bare ? {} : { type: 'string' },
      missing: true,
      choices: choices.filter((use) => !bare || use !== 'credential'),
      guess: isSecret ? 'credential' : 'parameter',
      maybeSecret: isSecret,
    });
  };
  if (written.includes('\0')) {
    // The shell would never send a variable's name, so it cannot stay as it is.
    return written.replace(variables, (all, text: string) =>
      missingValue(text, all === written, ['parameter', 'credential']),
    );
  }
  const sample = decode(written);
  const text = toText(sample);
  if (isRequestPlaceholder(text, place)) return missingValue(text, true, ['parameter', 'credential', 'fixed']);

  // Bytes that are not UTF-8, such as a query in GBK, survive only as they were written.
  const isLossy = text.includes('\ufffd');
  const surroundings = place === 'path' ? { url } : { [place === 'header' ? 'headers' : place]: { [name]: text } };
  const suspects = findSuspects(surroundings, known).filter(({ value, inKey }) => !inKey && text.includes(value));
  const isSecret = !bare && suspects.some(({ strong }) => strong);
  const choices: Use[] = bare ? ['parameter', 'fixed'] : ['parameter', 'credential', 'fixed'];
  // A long integer reads as text, yet the API expects a number.
  const schema = bare && typeof sample === 'string' ? { type: 'integer' } : schemaOf(sample);
  const whole = { place, name, written, sample, schema, missing: false, choices, maybeSecret: suspects.length > 0 };
  // A secret that is a part of the value, like the token in `/bot123:abc`, is offered alone.
  const parts = suspects.filter(({ strong, value }) => isSecret && strong && value !== text && written.includes(value));
  const plainUse = varies && !isGraphQl(name, text) ? 'parameter' : 'fixed';
  if (parts.length === 0) return keep({ ...whole, guess: isLossy ? 'fixed' : isSecret ? 'credential' : plainUse });
  return parts.reduce((rest, { value, label }) => {
    const part = { ...whole, name: label || name, written: value, sample: xml ? fromXml(value) : value };
    return rest.replace(value, () => keep({ ...part, guess: 'credential' }));
  }, written);
}

const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

function fromXml(text: string): string {
  return text.replace(
    /&(amp|lt|gt|quot|apos);|&#(\d{1,5}|x[\da-fA-F]{1,5});/g,
    (_all, name: string, code: string) => entities[name] ?? String.fromCodePoint(Number(`0${code}`)),
  );
}

function inUrl(url: string, offer: Offer): string {
  const [, origin = '', path = '', query] = /^(\w+:\/\/[^/?]*)([^?]*)(?:\?(.*))?$/s.exec(url)!;
  const segments = path.split('/').map((written, index, all) => {
    if (!written) return written;
    // After `orders`, a segment with a digit is an order's id. A version such as `v1` or `2010-04-01` is not.
    const before = all[index - 1] ?? '';
    const [, owner] = /^([a-z][a-z_-]*?)s?$/i.exec(before) ?? [];
    const varies = /\d/.test(written) && before.endsWith('s') && !/^v\d|^\d{4}-\d\d/.test(written);
    const name = varies && owner ? `${owner.toLowerCase()}_id` : `path_${index}`;
    return offer({ place: 'path', name, written, decode: percentDecoded, varies });
  });
  return origin + segments.join('/') + (query === undefined ? '' : `?${inPairs(query, 'query', offer)}`);
}

function inPairs(text: string, place: 'query' | 'body', offer: Offer): string {
  const decode = (written: string): string => percentDecoded(written.replaceAll('+', ' '));
  const offerPair = (pair: string): string => {
    const [, name, written = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    return name ? `${name}=${offer({ place, name: decode(name), written, decode, varies: true })}` : pair;
  };
  return text.split('&').map(offerPair).join('&');
}

/** A body stays text, so that what is left fixed is sent byte for byte: long integers and repeated names survive. */
function inBody({ body, file, form, headers }: CurlRequest, offer: Offer, notes: Failure[]): JsonObject {
  if (file) return { bodyType: 'file', body: offer({ place: 'body', name: 'file', written: file, isFile: true }) };
  if (form.length > 0) {
    const fields = new Map<string, Json>();
    for (const { name, value, isFile } of form) {
      const offered = offer({ place: 'body', name, written: value, varies: true, isFile });
      const earlier = fields.get(name);
      fields.set(name, earlier === undefined ? offered : [earlier, offered].flat());
    }
    const types = form.flatMap(({ name, type, filename }) =>
      type || filename ? [[name, { ...(type && { contentType: type }), ...(filename && { filename }) }] as const] : [],
    );
    const encoding = types.length > 0 && { encoding: { body: Object.fromEntries(types) } };
    return { bodyType: 'multipart', body: Object.fromEntries(fields), ...encoding };
  }
  if (body === undefined) return {};
  const [, type = ''] = headers.find(([name]) => /^content-type$/i.test(name)) ?? [];
  // Many APIs document JSON with `-d` alone, which curl labels as a form.
  if (/^\s*[[{]/.test(body) && tryParseJson(body.replace(variables, '0')) !== undefined)
    return { bodyType: 'json', body: inJson(body, offer) };
  if (/urlencoded/i.test(type) && /^[^=\s<{]+=/.test(body))
    return { bodyType: 'form', body: inPairs(body, 'body', offer) };
  if (/\/([\w.-]+\+)?json\b/i.test(type) && tryParseJson(body) === undefined) notes.push(errors.curlNotJson());
  const xml = /[/+](xml|html)\b/i.test(type) || /^\s*<\?xml/.test(body);
  return { bodyType: 'text', body: offer({ place: 'body', name: 'body', written: body, xml }) };
}

const jsonToken = /"(?:\0[^\0]*\0|\\.|[^"\\])*"|\0[^\0]*\0|[[\]{}]|[^\s,:[\]{}]+/gs;

/** Offers each field of an object. A list is one value, unless it holds something that must be offered by itself. */
function inJson(body: string, offer: Offer): string {
  const tokens = [...body.matchAll(jsonToken)];
  // The body is valid JSON, so no value runs past the last token.
  const at = (place: number): RegExpExecArray => tokens[place]!;
  let result = '';
  let copied = 0;
  let next = 0;
  const put = (
    start: number,
    end: number,
    candidate: Pick<Candidate, 'name' | 'parents' | 'decode' | 'bare'>,
  ): void => {
    result +=
      body.slice(copied, start) + offer({ ...candidate, place: 'body', written: body.slice(start, end), varies: true });
    copied = end;
  };
  const readValue = (path: string[]): void => {
    const name = path.at(-1) ?? 'body';
    const parents = path.slice(0, -1);
    const { 0: token, index } = at(next++);
    if (token === '{') {
      while (at(next)[0] !== '}') readValue([...path, toText(tryParseJson(at(next++)[0]))]);
      next++;
    } else if (token === '[') {
      let last = next;
      for (let depth = 1; (depth += Number(at(last)[0] === '[') - Number(at(last)[0] === ']')) > 0;) last++;
      const end = at(last).index + 1;
      const list = body.slice(index, end);
      if (list.includes('\0') || findSuspects({ [name]: parseJson(list) }).some(({ strong }) => strong)) {
        while (next < last) readValue(path);
      } else put(index, end, { name, parents, decode: parseJson, bare: true });
      next = last + 1;
    } else if (token.startsWith('"')) {
      put(index + 1, index + token.length - 1, { name, parents, decode: (written) => parseJson(`"${written}"`) });
    } else put(index, index + token.length, { name, parents, decode: parseJson, bare: true });
  };
  readValue([]);
  return result + body.slice(copied);
}
