import * as z from 'zod/mini';
import type { Addressed, HttpRequest, Pieces } from '../../core/engine/host.ts';
import { withReferences, type NodeContext } from '../../core/engine/kind.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { isFile } from '../../core/files/file.ts';
import { mediaTypeOf } from '../../core/files/media-types.ts';
import { json, jsonObject, whole } from '../../core/flow/shape.ts';
import { own } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import type { Template } from '../../core/references/template.ts';
import { parameterNames, placeArguments, unread, type Places } from './arguments.ts';
import { bodyTypes, buildBody, formatOf, isBlank, type Body, type Format } from './body.ts';
import { credential } from './credential.ts';
import { errors } from './errors.ts';
import { boundaryOf, encodings, pairFields, piecesOf, withValues, type Fields } from './fields.ts';
import { asItems, hasSlot, joined, outline, readable, slice, type ValueObject } from './pieces.ts';
import { Reader, readTree, type Read } from './reader.ts';
import { buildUrl, splitUrl } from './url.ts';

export const methods = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'] as const;

export const config = z.object({
  method: z._default(z.pipe(z.string().check(z.toUpperCase()), z.enum(methods)), 'GET'),
  url: withReferences(z._default(z.string(), '')),
  query: withReferences(z._default(jsonObject, {})),
  headers: withReferences(z._default(jsonObject, {})),
  body: withReferences(z._default(json, null)),
  bodyType: z._default(z.enum(bodyTypes), 'json'),
  encoding: z.optional(z.strictObject({ query: z.optional(encodings), body: z.optional(encodings) })),
  credential: z.optional(credential),
  timeoutMs: z._default(whole(1, limits.timerMs), limits.httpMs),
  asFile: z._default(z.boolean(), false),
  acceptAnyStatus: z._default(z.boolean(), false),
});

export type Config = z.infer<typeof config>;

export function allowsBody({ method }: Config): boolean {
  return method !== 'GET' && method !== 'HEAD';
}

/** The settings whose references reach the server. */
export function sentSettings(config: Config): Template[] {
  return [config.url, config.query, config.headers, ...(allowsBody(config) ? [config.body] : [])];
}

/** A request as its settings make it, before any argument is placed by name. */
export interface Draft {
  address: Pieces;
  query: Fields;
  headers: [name: string, value: Pieces][];
  format: Format;
  body: Body | undefined;
}

export function draftOf(config: Config, read: Read): Draft {
  const { address, query } = splitUrl(buildUrl(config.url, read));
  const headers = buildHeaders(config.headers, read);
  const format = formatOf(config.body, config.bodyType, outline(headers.find(isContentType)?.[1] ?? []));
  const inUrl = pairFields(query, 'query', config.encoding?.query);
  const writing = { type: config.bodyType, format, encodings: config.encoding?.body };
  return {
    address,
    query: withValues(inUrl, readTree(config.query.tree, read) as ValueObject),
    headers,
    format,
    body: allowsBody(config) ? buildBody(config.body, writing, read) : undefined,
  };
}

export function placesIn({ query, body }: Draft, config: Config): Places {
  return {
    query,
    body: body?.fields?.(),
    otherwise: body && config.method !== 'DELETE' ? 'body' : 'query',
    reserved: config.credential?.type === 'query' ? config.credential.key : undefined,
  };
}

/** The `warnings` name the arguments that are not in the request. */
export function buildRequest(context: NodeContext<Config>): { request: HttpRequest; warnings: Failure[] } {
  const { config, call, node } = context;
  const reader = new Reader(context);
  const draft = draftOf(config, reader.read);
  let body = isBlank(config.body) ? undefined : draft.body && (draft.body.written ?? piecesOf(draft.body.fields!()!));
  let warnings: Failure[] = [];

  if (call?.role === 'tool') {
    const given = Object.keys(call.arguments);
    const loose = (names: string[]): string[] => unread(names, sentSettings(config), node.inputs);
    const places = placesIn(draft, config);
    const before = places.body?.list;
    warnings = placeArguments(places, loose(parameterNames(call.parameters)), reader.arguments(call, loose(given)));
    if (places.body && places.body.list !== before) body = piecesOf(places.body);
  }

  // Anywhere else the server would get a file's description instead of the file.
  const unsent = reader.files.find(({ id }) => !body?.some((piece) => isFile(piece) && piece.id === id));
  if (unsent) throw new FlowError(errors.misplacedFile({ name: unsent.name }));

  const query = piecesOf(draft.query);
  const url = joined(query.length > 0 ? [draft.address, query] : [draft.address], '?');
  const headers = body ? withContentType(draft, body) : draft.headers;
  const request = { method: config.method, ...addressed(config, { url, headers, body }, reader.redacted) };
  return { request: { ...request, headers: request.headers ?? {}, body: body && readable(body) }, warnings };
}

export function buildHeaders(headers: Template, read: Read): Draft['headers'] {
  const present = Object.entries(readTree(headers.tree, read) as ValueObject).filter(
    ([name, value]) => value !== null && (name !== '' || value !== ''),
  );
  return present.map(([name, value]) => {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new FlowError(errors.headerName({ name }));
    const pieces = asItems(value);
    const text = outline(pieces);
    if (/[^\t -~\u0080-\u00ff]/.test(text.trim())) throw new FlowError(errors.header({ name }));
    return [name, slice(pieces, text.length - text.trimStart().length, text.trimEnd().length)];
  });
}

function isContentType([name]: [string, Pieces]): boolean {
  return name.toLowerCase() === 'content-type';
}

function withContentType({ headers, format }: Draft, body: Pieces): Draft['headers'] {
  if (format === 'multipart') {
    const others = headers.filter((header) => !isContentType(header));
    return [...others, ['content-type', [`multipart/form-data; boundary=${boundaryOf(body)}`]]];
  }
  if (headers.some(isContentType)) return headers;
  const [file] = body;
  if (isFile(file)) return [...headers, ['content-type', [mediaTypeOf(file.name, file.mediaType)]]];
  const usual = { json: 'application/json', form: 'application/x-www-form-urlencoded' };
  return [...headers, ['content-type', [own(usual, format) ?? 'text/plain; charset=utf-8']]];
}

/** The parts of a request as the Host takes them. What is absent stays unset, so that older recordings still match. */
export function addressed(
  { credential, timeoutMs }: Pick<Config, 'credential' | 'timeoutMs'>,
  { url, headers, body = [] }: { url: Pieces; headers: Draft['headers']; body?: Pieces },
  redacted: string | undefined,
): Addressed {
  const slotted = headers.filter(([, value]) => hasSlot(value));
  const slots = {
    ...(hasSlot(url) && { url }),
    ...(slotted.length > 0 && { headers: Object.fromEntries(slotted) }),
    ...(hasSlot(body) && { body }),
  };
  return {
    url: readable(url),
    ...(headers.length > 0 && { headers: Object.fromEntries(headers.map(([name, value]) => [name, readable(value)])) }),
    credential,
    ...(Object.keys(slots).length > 0 && { slots }),
    ...(redacted !== undefined && { redacted }),
    timeoutMs,
  };
}
