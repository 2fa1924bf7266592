import { namer } from '../../core/flow/edits/names.ts';
import { propertiesOf } from '../../core/flow/json-schema.ts';
import { toText, type JsonObject } from '../../core/json.ts';
import { listOf } from '../models/wire.ts';
import { errors } from './errors.ts';
import { isForbiddenHeader } from './forbidden-headers.ts';
import { literalText, writeReference } from './literal.ts';
import { follow, toJsonSchema, type Reading } from './openapi-schema.ts';

/** An operation's parameters and body, as a tool's parameters and the HTTP settings that place them. */
export function toRequest(
  reading: Reading,
  url: string,
  operation: JsonObject,
  declared: JsonObject[],
): { config: JsonObject; parameters: JsonObject } {
  const properties = new Map<string, JsonObject>();
  const required: string[] = [];
  const distinct = namer(['__proto__'], '_');
  const ask = (wanted: string, schema: JsonObject, needed: boolean): string => {
    // Some providers accept only these characters in a parameter's name.
    const name = distinct(wanted.replace(/[^\w.-]+/g, '_').slice(0, 60) || 'value');
    properties.set(name, schema);
    if (needed) required.push(name);
    return writeReference('inputs', [name], needed ? undefined : null);
  };
  const places = new Map(['path', 'query', 'header', 'formData'].map((place) => [place, new Map<string, string>()]));
  const filled = (place: string): JsonObject => Object.fromEntries(places.get(place) ?? []);
  const body = bodyOf(reading, operation, declared);

  for (const parameter of [...declared, ...body.fields]) {
    const [name, place] = [toText(parameter.name), toText(parameter.in)];
    // OpenAPI says to ignore these three headers as parameters.
    if (place === 'body' || (place === 'header' && /^(accept|content-type|authorization)$/i.test(name))) continue;
    if (!places.has(place) || parameter.type === 'file' || (place === 'header' && isForbiddenHeader(name))) {
      reading.notes.push(errors.openApiParameter({ name }));
      continue;
    }
    let schema = toJsonSchema(reading, parameter.schema ?? parameter);
    const description = toText(parameter.description);
    if (description) schema.description = description;
    const separator = schema.type === 'array' && separatorOf(reading, parameter);
    if (separator)
      schema = { type: 'string', description: `${description} Separate values with "${separator}".`.trim() };
    places.get(place)?.set(name, ask(name, schema, parameter.required === true || place === 'path'));
  }

  const fill = (name: string): string => places.get('path')?.get(name) ?? ask(name, { type: 'string' }, true);
  const config: JsonObject = {
    url: url
      .split(/\{([^{}]+)\}/)
      .map((part, index) => (index % 2 ? fill(part) : literalText(part)))
      .join(''),
    query: filled('query'),
    headers: filled('header'),
  };
  if (places.get('formData')?.size) Object.assign(config, { bodyType: 'form', body: filled('formData') });
  if (body.whole) {
    const { type, schema } = body.whole;
    Object.assign(config, { bodyType: type.includes('json') ? 'json' : 'text', body: ask('body', schema, true) });
    config.headers = { ...filled('header'), 'Content-Type': literalText(type) };
  }
  return { config, parameters: { type: 'object', properties: Object.fromEntries(properties), required } };
}

/** A list goes out as a repeated parameter. Where the API wants one joined value, the model writes that. */
function separatorOf({ document }: Reading, parameter: JsonObject): string | undefined {
  const style = toText(parameter.collectionFormat ?? parameter.style);
  const explodes = parameter.explode ?? (!style || style === 'form');
  const repeats = document.swagger
    ? style === 'multi'
    : explodes && parameter.in !== 'path' && parameter.in !== 'header';
  if (repeats) return undefined;
  return style.startsWith('pipe') ? '|' : /^(ssv|space)/.test(style) ? ' ' : ',';
}

type Body = { fields: JsonObject[]; whole?: { type: string; schema: JsonObject } };

function bodyOf(reading: Reading, operation: JsonObject, declared: JsonObject[]): Body {
  const parameter = declared.find((candidate) => candidate.in === 'body');
  const consumes = listOf(operation.consumes ?? reading.document.consumes).map(toText);
  const content = parameter
    ? Object.fromEntries((consumes.length > 0 ? consumes : ['application/json']).map((type) => [type, parameter]))
    : follow(reading, follow(reading, operation.requestBody).content);
  const types = Object.keys(content);
  const [type] = [/^application\/json/, /json|\*\/\*/, /urlencoded/, /^text\/|xml/].flatMap((kind) =>
    types.filter((name) => kind.test(name)),
  );
  if (!type) {
    if (types[0]) reading.notes.push(errors.openApiBody({ type: types[0] }));
    return { fields: [] };
  }
  if (!/json|\*|urlencoded/.test(type)) return { fields: [], whole: { type, schema: { type: 'string' } } };
  const schema = toJsonSchema(reading, follow(reading, content[type]).schema);
  if (!type.includes('urlencoded'))
    return { fields: [], whole: { type: type.includes('*') ? 'application/json' : type, schema } };
  const fields = Object.entries(propertiesOf(schema));
  return {
    fields: fields.map(([name, part]) => ({
      name,
      in: 'formData',
      schema: part,
      required: listOf(schema.required).includes(name),
    })),
  };
}
