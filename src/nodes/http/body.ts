import type { Pieces } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { isFile } from '../../core/files/file.ts';
import { tryParseJson } from '../../core/json.ts';
import { isExpression, type Part } from '../../core/references/parse.ts';
import { wholePlaceholder } from '../../core/references/resolve.ts';
import type { Template } from '../../core/references/template.ts';
import { readGroup } from '../../core/references/tokens.ts';
import { errors } from './errors.ts';
import {
  formDecoded,
  jsonFields,
  multipartFields,
  pairFields,
  withValues,
  type Encodings,
  type Fields,
} from './fields.ts';
import { asJson, asText, escaped, isNested, isRecord, joined, outline, readable, slice, Slotted } from './pieces.ts';
import { readTree, type Read } from './reader.ts';

export const bodyTypes = ['json', 'form', 'multipart', 'text', 'file'] as const;
export type BodyType = (typeof bodyTypes)[number];

/** How references in a body are escaped, and where its fields are. */
export type Format = BodyType | 'xml' | 'jsonLines';

export interface Body {
  /** What is sent if no argument changes it. Unset where that is just its fields. */
  written?: Pieces;
  /** Worked out only for a tool's arguments, as a body may be large. */
  fields?: () => Fields | undefined;
}

export function isBlank({ source }: Template): boolean {
  return source === null || (typeof source === 'string' && !source.trim());
}

/** The `Content-Type` header says what a text body is, and makes a form multipart. */
export function formatOf(body: Template, type: BodyType, contentType = ''): Format {
  if (type === 'file') return type;
  const isText = typeof body.source === 'string' && !isBlank(body);
  const isMultipart = /^multipart\/form-data/i.test(contentType);
  if (isMultipart && (type === 'form' || !/boundary=/i.test(contentType))) {
    if (type === 'text' && isText) throw new FlowError(errors.noBoundary());
    return 'multipart';
  }
  const isForm = /x-www-form-urlencoded/i.test(contentType);
  // JSON that is written out as text may go under that label, as `curl -d` sends it.
  const isValue = !isBlank(body) && (!isText || wholePlaceholder(body.tree));
  if (isForm && type === 'json' && isValue) throw new FlowError(errors.notForm());
  if (type !== 'text' && !isBlank(body)) return type;
  if (isForm) return 'form';
  if (/ndjson|jsonl|json-seq/i.test(contentType)) return 'jsonLines';
  if (/[/+]json\b/i.test(contentType)) return 'json';
  if (/[/+](xml|html)\b/i.test(contentType) || (isText && /^\s*<\?xml/.test(body.source as string))) return 'xml';
  return type === 'text' && isBlank(body) ? 'json' : type;
}

export function buildBody(
  body: Template,
  { type, format, encodings }: { type: BodyType; format: Format; encodings?: Encodings },
  read: Read,
): Body {
  const { tree } = body;
  const whole = wholePlaceholder(tree);
  const parts = tree.type === 'text' && !whole && !isBlank(body) ? tree.parts : undefined;
  const value = parts ? null : isBlank(body) ? {} : readTree(tree, read);

  if (format === 'file') {
    const [file, ...others] = Array.isArray(value) ? value : [value];
    if (!isFile(file) || others.length > 0) throw new FlowError(errors.notFile({ example: '{{input.document}}' }));
    return { written: [file] };
  }
  if (format === 'json') {
    // Text that is already JSON must not be encoded a second time.
    const isEncoded = typeof value === 'string' && (type === 'text' || /^\s*[[{]/.test(value));
    const written = parts ? fillJson(parts, read, type === 'text') : isEncoded ? [value] : asJson(value);
    const isValid = (!parts && !isEncoded) || tryParseJson(outline(written)) !== undefined;
    if (!isValid && type === 'json') throw new FlowError(errors.badJson({ body: readable(written).slice(0, 200) }));
    return { written, fields: () => (isValid ? jsonFields(written) : undefined) };
  }
  if (format === 'form' || format === 'multipart') {
    if (Array.isArray(value)) throw new FlowError(errors.notFields());
    const written = isRecord(value) ? undefined : parts ? fill(parts, read, () => 'form') : asText(value);
    const pairs = pairFields(written ?? [], 'body', encodings);
    const fields = format === 'form' ? pairs : asMultipart(pairs, encodings);
    const filled = withValues(fields, isRecord(value) ? value : {});
    return { written: format === 'form' ? written : undefined, fields: () => filled };
  }
  if (!parts) return { written: asText(value) };
  if (format === 'jsonLines') return { written: fillJson(parts, read, true) };
  return { written: fill(parts, read, (before) => (format === 'xml' ? xmlEscapeAfter(before) : undefined)) };
}

function fill(
  parts: Part[],
  read: Read,
  escapeAfter: (before: string) => 'form' | 'xml' | 'cdata' | undefined,
): Pieces {
  let before = '';
  return joined(
    parts.map((part) => {
      if (typeof part === 'string') return ((before += part), [part]);
      const escape = escapeAfter(before);
      return escape ? escaped(asText(read(part)), escape) : asText(read(part));
    }),
  );
}

function xmlEscapeAfter(before: string): 'xml' | 'cdata' {
  return before.lastIndexOf('<![CDATA[') > before.lastIndexOf(']]>') ? 'cdata' : 'xml';
}

/**
 * A reference is escaped text inside quotes, and one whole JSON value outside them.
 * With `takesJsonText`, text that spells such a value is that value.
 */
function fillJson(parts: Part[], read: Read, takesJsonText: boolean): Pieces {
  let inString = false;
  return joined(
    parts.map((part) => {
      if (typeof part === 'string') {
        for (const [mark] of part.matchAll(/\\.|"/gs)) if (mark === '"') inString = !inString;
        return [part];
      }
      const value = read(part);
      if (inString) return escaped(asText(value), 'json');
      return (takesJsonText || writesJson(part)) &&
        !isNested(value) &&
        tryParseJson(outline(asText(value))) !== undefined
        ? asText(value)
        : asJson(value);
    }),
  );
}

/** Whether it is one call of `JSON.stringify`, which is how n8n and Jinja's `tojson` put a value into JSON text. */
function writesJson(part: Part): boolean {
  const tokens = isExpression(part) ? readGroup(part.source, 0, '{{')?.inside : undefined;
  return tokens?.map(({ text }) => text).join('') === 'JSON.stringify(';
}

function asMultipart({ list }: Fields, encodings: Encodings | undefined): Fields {
  const fields = multipartFields(encodings);
  const parts = list.flatMap(({ name, pieces }) => {
    const equals = outline(pieces).indexOf('=');
    if (equals < 0) throw new FlowError(errors.notFields());
    const value = slice(pieces, equals + 1).map((piece) =>
      typeof piece === 'string' ? formDecoded(piece) : { ...piece, escapes: [] },
    );
    return fields.write(name, new Slotted(value));
  });
  return { ...fields, list: parts };
}
