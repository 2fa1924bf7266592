import * as z from 'zod/mini';
import type { Pieces } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { isFile } from '../../core/files/file.ts';
import { mediaTypeOf } from '../../core/files/media-types.ts';
import { own } from '../../core/json.ts';
import { escapes, percentDecoded } from '../../core/text.ts';
import { errors } from './errors.ts';
import { asJson, asText, escaped, isNested, joined, outline, slice, type Value, type ValueObject } from './pieces.ts';

const separators = { form: ',', spaceDelimited: '%20', pipeDelimited: '%7C', tabDelimited: '%09', deepObject: '' };

/** How fields are written, by name. The words and their meanings are OpenAPI's. */
export const encodings = z.record(
  z.string(),
  z.strictObject({
    style: z.optional(z.enum(Object.keys(separators) as (keyof typeof separators)[])),
    explode: z.optional(z.boolean()),
    contentType: z.optional(z.string().check(z.regex(/^[ -~]+$/))),
    filename: z.optional(z.string()),
  }),
);

export type Encodings = z.infer<typeof encodings>;

/** One named part of a query or a body, as it is sent. It has no pieces if its value leaves it out. */
export interface Field {
  name: string;
  pieces: Pieces;
  /** For an object whose keys become fields in their own right. */
  spreads?: string[];
}

/** A query, or a body that consists of fields. */
export interface Fields {
  list: Field[];
  /** Whether `a[b]` is a part of `a`. */
  brackets: boolean;
  write: (name: string, value: Value) => Field[];
  join: (list: Pieces[]) => Pieces;
}

export function piecesOf({ list, join }: Fields): Pieces {
  const counts = new Map<string, number>();
  for (const name of list.flatMap((field) => field.spreads ?? [])) counts.set(name, (counts.get(name) ?? 0) + 1);
  const sent = list.filter(({ pieces }) => pieces.length > 0);
  const twice = sent.find(({ name, spreads }) => !spreads && counts.has(name))?.name;
  const name = twice ?? [...counts].find(([, count]) => count > 1)?.[0];
  if (name !== undefined) throw new FlowError(errors.twice({ name }));
  return join(sent.map(({ pieces }) => pieces));
}

export function withValues(fields: Fields, values: ValueObject): Fields {
  return { ...fields, list: [...fields.list, ...Object.entries(values).flatMap((entry) => fields.write(...entry))] };
}

/** The `name=value` pairs of a query or a form, starting with those that are already written out. */
export function pairFields(written: Pieces, place: 'query' | 'body', encodings: Encodings = {}): Fields {
  const list = Array.from(outline(written).matchAll(/[^&]+/g), ({ 0: pair, index }) => ({
    name: formDecoded(pair.replace(/=.*/s, '')),
    pieces: slice(written, index, index + pair.length),
  }));
  const write = (name: string, value: Value): Field[] => [writePairs(name, value, place, own(encodings, name))];
  return { list, brackets: true, write, join: (pairs) => joined(pairs, '&') };
}

export function formDecoded(text: string): string {
  return percentDecoded(text.replaceAll('+', ' '));
}

function writePairs(name: string, value: Value, place: 'query' | 'body', encoding: Encodings[string] = {}): Field {
  const { style, contentType, explode = (style ?? 'form') === 'form' } = encoding;
  const text = (item: Value): Pieces => escaped(asText(item), 'form');
  const pair = (key: string, written: Pieces): Pieces => [`${escapes.form(key)}=`, ...written];
  const field = (pairs: Pieces[], spreads?: string[]): Field => {
    // With nothing written, a server would act as if there were no such filter.
    if (pairs.length === 0) throw new FlowError(errors.emptyList({ name }));
    return { name, pieces: joined(pairs, '&'), spreads };
  };
  const bracketed = (key: string, part: Value): Pieces[] => {
    const inner = isNested(part) ? Object.entries(part) : [];
    if (inner.length > 0) return inner.flatMap(([step, item]) => bracketed(`${key}[${step}]`, item));
    return [pair(key, isNested(part) ? [] : text(part))];
  };

  if (value === null) return { name, pieces: [] };
  if (contentType?.includes('json') && typeof value !== 'string')
    return field([pair(name, escaped(asJson(value), 'form'))]);
  if (!isNested(value)) return field([pair(name, text(value))]);
  const isStyled = style !== undefined || encoding.explode !== undefined;
  const isFlatList = Array.isArray(value) && !value.some(isNested);
  if (style === 'deepObject' || (!isStyled && place === 'body' && !isFlatList)) {
    return field(Object.entries(value).flatMap(([key, item]) => bracketed(`${name}[${key}]`, item)));
  }
  if (!explode) {
    const items = Array.isArray(value) ? value : Object.entries(value).flatMap(([key, item]) => [key, item]);
    return field(items.length > 0 ? [pair(name, joined(items.map(text), separators[style ?? 'form']))] : []);
  }
  if (Array.isArray(value)) return field(value.map((item) => pair(name, text(item))));
  if (!isStyled) return field([pair(name, text(value))]);
  const pairs = Object.entries(value).map(([key, item]) => writePairs(key, item, 'body').pieces);
  const present = pairs.filter((pieces) => pieces.length > 0);
  return field(present, Object.keys(value));
}

/** The members of valid JSON text, each as it is written; undefined unless it is an object. */
export function jsonFields(written: Pieces): Fields | undefined {
  const text = outline(written);
  if (!/^\s*\{/.test(text)) return undefined;
  const list: Field[] = [];
  let depth = 0;
  let member: { name: string; from: number } | undefined;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],]/g)) {
    if (depth === 1 && token.startsWith('"')) member ??= { name: JSON.parse(token) as string, from: index };
    if (depth === 1 && member && (token === ',' || token === '}')) {
      list.push({ name: member.name, pieces: slice(written, member.from, index) });
      member = undefined;
    }
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
  }
  return {
    list,
    brackets: false,
    write: (name, value) => [{ name, pieces: [`${JSON.stringify(name)}:`, ...asJson(value)] }],
    join: (members) => joined([['{'], joined(members, ','), ['}']]),
  };
}

/** The parts of a `multipart/form-data` body. A list repeats its name, a file is its bytes, and any other object is JSON. */
export function multipartFields(encodings: Encodings = {}): Fields {
  const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const write = (name: string, value: Value): Field[] => {
    const { contentType, filename } = own(encodings, name) ?? {};
    if (value === null) return [{ name, pieces: [] }];
    const items = Array.isArray(value) && !contentType?.includes('json') ? value : [value];
    if (items.length === 0) throw new FlowError(errors.emptyList({ name }));
    return items.map((item) => {
      const file = isFile(item) ? item : undefined;
      const called = filename ?? file?.name;
      const type =
        contentType ??
        (file ? mediaTypeOf(file.name, file.mediaType) : isNested(item) ? 'application/json' : undefined);
      const head = `Content-Disposition: form-data; name=${quoted(name)}${called === undefined ? '' : `; filename=${quoted(called)}`}\r\n`;
      return {
        name,
        pieces: [`${head}${type ? `Content-Type: ${type}\r\n` : ''}\r\n`, ...(file ? [file] : asText(item))],
      };
    });
  };
  const join = (parts: Pieces[]): Pieces => {
    // Not random, so that a recording of the request matches it again.
    const content = outline(parts.flat());
    let count = 0;
    while (content.includes(`tabloom-boundary-${count}`)) count++;
    // A file cannot hold its own hash, so with a part of each id the boundary is in none of them.
    const ids = parts
      .flat()
      .filter(isFile)
      .map(({ id }) => id);
    const line = `--tabloom-boundary-${count}${ids.length > 0 ? `-${mixed(ids)}` : ''}`;
    return joined([...parts.map((part) => [`${line}\r\n`, ...part, '\r\n']), [`${line}--\r\n`]]);
  };
  return { list: [], brackets: true, write, join };
}

function mixed(ids: string[]): string {
  const numbers = [...new Set(ids)].map((id) => Number.parseInt(id.slice(0, 11), 16) || 0);
  return String(numbers.reduce((sum, number) => sum + number));
}

/** The boundary of a body that `multipartFields` joined. */
export function boundaryOf(body: Pieces): string {
  return /tabloom-boundary-[\d-]*\d/.exec(outline(body))![0];
}
