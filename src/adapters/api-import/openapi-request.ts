import { isAscii, parameterNamer } from '../../core/flow/edits/names.ts';
import { propertiesOf, requiredOf, fileSchema } from '../../core/flow/json-schema.ts';
import { isObject, own, toText, type Json, type JsonObject, listOf } from '../../core/json.ts';
import { literalText } from '../../core/references/target.ts';
import type { BodyType } from '../../nodes/http/body.ts';
import { isForbiddenHeader } from '../http/forbidden-headers.ts';
import { errors } from './errors.ts';
import { writeReference } from './literal.ts';
import { follow, toJsonSchema, type Reading } from './openapi-schema.ts';

type Settings = JsonObject & { query: JsonObject; headers: JsonObject };

/** An operation's parameters and body, as a tool's parameters and the HTTP settings that place them. */
export function toRequest(
  reading: Reading,
  method: string,
  url: string,
  operation: JsonObject,
  declared: JsonObject[],
): { config: Settings; parameters: JsonObject } {
  const properties = new Map<string, JsonObject>();
  const required: string[] = [];
  const distinct = parameterNamer();
  const ask = (wanted: string, schema: JsonObject, needed: boolean): string => {
    const name = distinct(wanted);
    const description = [wanted, toText(schema.description)].filter(Boolean).join(': ');
    properties.set(name, isAscii(wanted) ? schema : { ...schema, description });
    if (needed) required.push(name);
    return writeReference('inputs', [name], needed ? undefined : null);
  };
  const places = new Map(['path', 'query', 'header', 'formData'].map((place) => [place, new Map<string, string>()]));
  const filled = (place: string): JsonObject => Object.fromEntries(places.get(place) ?? []);
  const encodings: Record<'query' | 'body', [string, JsonObject][]> = { query: [], body: [] };
  let body = bodyOf(reading, operation, declared);
  if ((method === 'GET' || method === 'HEAD') && (body.whole || body.fields.length > 0)) {
    reading.notes.push(errors.openApiGetBody({ method }));
    body = { type: '', fields: [] };
  }

  for (const parameter of [...declared.filter(({ in: place }) => place !== 'formData'), ...body.fields]) {
    const [name, place] = [toText(parameter.name), toText(parameter.in)];
    // OpenAPI says to ignore these headers as parameters.
    if (place === 'body' || (place === 'header' && /^(accept|content-type)$/i.test(name))) continue;
    const [contentType, media] = Object.entries(follow(reading, parameter.content))[0] ?? [];
    const schema = toJsonSchema(reading, parameter.schema ?? follow(reading, media).schema ?? parameter);
    const isFile = parameter.type === 'file' || alternatives(schema).some(({ format }) => format === 'binary');
    const isUpload = isFile && place === 'formData' && bodyTypeOf(body.type) === 'multipart';
    if (isUpload) {
      const described = toText(parameter.description ?? schema.description);
      const upload = mayBe('array', schema) ? { type: 'array', items: fileSchema } : fileSchema;
      places
        .get(place)
        ?.set(
          name,
          ask(name, { ...upload, ...(described && { description: described }) }, parameter.required === true),
        );
      continue;
    }
    if (!places.has(place) || isFile || (place === 'header' && isForbiddenHeader(name))) {
      reading.notes.push(errors.openApiParameter({ name }));
      continue;
    }
    if (parameter.description) schema.description = toText(parameter.description);
    const encoding = contentType ? { contentType } : styleOf(reading, parameter, schema);
    const prefix = place === 'path' || place === 'header' ? prefixOf(name, encoding, schema) : '';
    if (prefix === undefined) {
      reading.notes.push(errors.openApiStyle({ name, style: toText(encoding?.style) }));
      continue;
    }
    if (encoding && (place === 'query' || place === 'formData'))
      encodings[place === 'query' ? place : 'body'].push([name, encoding]);
    places.get(place)?.set(name, prefix + ask(name, schema, parameter.required === true || place === 'path'));
  }

  const fill = (name: string): string => places.get('path')?.get(name) ?? ask(name, { type: 'string' }, true);
  const config: Settings = {
    url: url
      .split(/\{([^{}]+)\}/)
      .map((part, index) => (index % 2 ? fill(part) : literalText(part)))
      .join(''),
    query: filled('query'),
    headers: filled('header'),
  };
  const bodyType = body.whole?.format === 'file' ? 'file' : bodyTypeOf(body.type);
  if (places.get('formData')?.size) Object.assign(config, { bodyType, body: filled('formData') });
  if (body.whole) {
    Object.assign(config, { bodyType, body: ask('body', body.whole, true) });
    if (bodyType !== 'multipart' && body.type) config.headers['Content-Type'] = literalText(body.type);
  }
  const encoded = Object.entries(encodings).filter(([, entries]) => entries.length > 0);
  if (encoded.length > 0)
    config.encoding = Object.fromEntries(encoded.map(([place, entries]) => [place, Object.fromEntries(entries)]));
  return { config, parameters: { type: 'object', properties: Object.fromEntries(properties), required } };
}

function bodyTypeOf(mediaType: string): BodyType {
  if (/urlencoded/.test(mediaType)) return 'form';
  return mediaType.startsWith('multipart') ? 'multipart' : /json/.test(mediaType) ? 'json' : 'text';
}

/** A schema, and all that it is put together from or that its items may be. */
function alternatives(schema: Json | undefined): JsonObject[] {
  if (!isObject(schema)) return [];
  return [schema, ...[...listOf(schema.anyOf), ...listOf(schema.allOf), schema.items].flatMap(alternatives)];
}

function mayBe(type: 'array' | 'object', schema: JsonObject): boolean {
  const sign = type === 'array' ? 'items' : 'properties';
  return alternatives(schema).some((part) => [part.type].flat().includes(type) || sign in part);
}

const collectionFormats: Record<string, string> = {
  ssv: 'spaceDelimited',
  pipes: 'pipeDelimited',
  tsv: 'tabDelimited',
};

/** How a value is written, in the words of OpenAPI 3. Unset where the HTTP node would write it so anyway. */
function styleOf({ document }: Reading, parameter: JsonObject, schema: JsonObject): JsonObject | undefined {
  const inPairs = parameter.in === 'query' || parameter.in === 'formData';
  const usual = inPairs ? 'form' : 'simple';
  if (document.swagger) {
    const format = toText(parameter.collectionFormat);
    const joined = schema.type === 'array' && format !== 'multi';
    return joined ? { style: own(collectionFormats, format) ?? usual, explode: false } : undefined;
  }
  const { style = usual, explode, contentType } = parameter;
  const isStyled = 'style' in parameter || 'explode' in parameter;
  // A field of a body is written as its media type, which for an object is JSON, unless it has a style.
  if (parameter.in === 'formData' && !isStyled) {
    if (contentType) return { contentType: toText(contentType).replace(/,.*/s, '') };
    return mayBe('object', schema) ? { contentType: 'application/json' } : undefined;
  }
  if (style === usual && explode !== false && !mayBe('object', schema)) return undefined;
  return { style, ...(typeof explode === 'boolean' && { explode }) };
}

/** What goes before a value in a path or header, where a list is joined with commas. Unset if that would not do. */
function prefixOf(name: string, encoding: JsonObject | undefined, schema: JsonObject): string | undefined {
  const { style, explode } = encoding ?? {};
  if (!style) return '';
  if (mayBe('object', schema) || (style !== 'simple' && explode && mayBe('array', schema))) return undefined;
  return own({ simple: '', label: '.', matrix: `;${literalText(name)}=` }, toText(style));
}

/** A form is taken field by field. Any other body is one parameter, with the schema `whole`. */
type Body = { type: string; fields: JsonObject[]; whole?: JsonObject };

function bodyOf(reading: Reading, operation: JsonObject, declared: JsonObject[]): Body {
  const consumes = listOf(operation.consumes ?? reading.document.consumes).map(toText);
  const fields = declared.filter(({ in: place }) => place === 'formData');
  if (fields.length > 0) {
    const isMultipart =
      fields.some(({ type }) => type === 'file') ||
      (consumes.includes('multipart/form-data') && !consumes.some((type) => /urlencoded/.test(type)));
    return { type: isMultipart ? 'multipart/form-data' : 'application/x-www-form-urlencoded', fields };
  }
  const parameter = declared.find(({ in: place }) => place === 'body');
  const content = parameter
    ? Object.fromEntries((consumes.length > 0 ? consumes : ['application/json']).map((type) => [type, parameter]))
    : follow(reading, follow(reading, operation.requestBody).content);
  const types = Object.keys(content);
  const preferred = [
    /^application\/json/,
    /[/+]json\b|\*\/\*/,
    /urlencoded/,
    /^multipart\/form-data/,
    /^text\/|[/+]xml\b/,
  ];
  const [type] = preferred.flatMap((kind) => types.filter((name) => kind.test(name)));
  if (!type) {
    // Of several types, or one such as image/*, the file's own is sent.
    const [only = '', other] = types;
    if (only && !only.startsWith('multipart'))
      return { type: other || only.includes('*') ? '' : only, fields, whole: { ...fileSchema } };
    if (types[0]) reading.notes.push(errors.openApiBody({ type: types[0] }));
    return { type: '', fields };
  }
  if (!/json|\*\/|urlencoded|multipart/.test(type)) return { type, fields, whole: { type: 'string' } };
  const media = follow(reading, content[type]);
  const schema = toJsonSchema(reading, media.schema);
  if (!/urlencoded|multipart/.test(type))
    return { type: type.includes('*') ? 'application/json' : type, fields, whole: schema };
  const parts = withParts(schema);
  const listed = parts.flatMap((part) => Object.entries(propertiesOf(part)));
  // Stripe's document gives every GET a form that allows no fields.
  const isOpen = listed.length === 0 && schema.additionalProperties !== false;
  if (isOpen || parts.some(({ anyOf }) => anyOf)) return { type, fields, whole: { type: 'object', ...schema } };
  const needed = parts.flatMap(requiredOf);
  const encoding = follow(reading, media.encoding);
  return {
    type,
    fields: [...new Map(listed)].map(([name, part]) => ({
      ...follow(reading, own(encoding, name)),
      name,
      in: 'formData',
      schema: part,
      required: needed.includes(name),
    })),
  };
}

function withParts(schema: Json): JsonObject[] {
  return isObject(schema) ? [schema, ...listOf(schema.allOf).flatMap(withParts)] : [];
}
