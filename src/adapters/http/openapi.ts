import { parse as parseYaml } from 'yaml';
import type { CredentialRef } from '../../core/engine/host.ts';
import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { namer } from '../../core/flow/edits/names.ts';
import type { ToolBlock } from '../../core/flow/types.ts';
import { isObject, own, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import { listOf } from '../models/wire.ts';
import { errors } from './errors.ts';
import { literalText } from './literal.ts';
import { toRequest } from './openapi-request.ts';
import { follow, type Reading } from './openapi-schema.ts';
import { credentialName, originOf } from './secrets.ts';
import { toolNamer } from './tool-namer.ts';

export type Operation = {
  method: string;
  path: string;
  summary: string;
  tags: string[];
  deprecated: boolean;
  /** Its id, name and tool name are distinct within the document. */
  node: { id: string; kind: 'http'; name: string; tool: ToolBlock; config: JsonObject };
  /** Where the credential that the node names must be allowed to go. */
  origin: string | undefined;
  notes: Failure[];
};

const methods = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];
const longestDescription = 1000;

/** Lists the operations of an OpenAPI 2.0 or 3.x document. `location` is its URL, for servers given relative to it. */
export function parseOpenApi(text: string, location?: string): { title: string; operations: Operation[] } {
  const document = readDocument(text);
  const toolName = toolNamer();
  const distinctId = namer(['inputs', 'caller'], '_');
  const operations = Object.entries(isObject(document.paths) ? document.paths : {}).flatMap(([path, written]) => {
    const item = follow({ document, notes: [] }, written);
    return methods.flatMap((verb): Operation[] => {
      const operation = item[verb];
      if (!isObject(operation) || !path.startsWith('/')) return [];
      const reading: Reading = { document, notes: [] };
      const method = verb.toUpperCase();
      const server = serverOf(reading, operation.servers ?? item.servers, location);
      const origin = originOf(server);
      if (!origin) reading.notes.push(errors.openApiServer());
      const credential = credentialOf(reading, operation, credentialName(origin));
      const declared = parametersOf(reading, item, operation).filter(({ name }) => name !== credential?.key);
      const { config, parameters } = toRequest(reading, server + path, operation, declared);
      const name = toolName(toText(operation.operationId) || `${verb} ${path}`);
      const summary = toText(operation.summary);
      const about = [...new Set([summary, toText(operation.description)])].join('\n').trim() || `${method} ${path}`;
      const tool = { name, description: literalText(about.slice(0, longestDescription)), parameters };
      const node = {
        id: distinctId(name),
        kind: 'http' as const,
        name,
        tool,
        config: { method, ...config, ...(credential && { credential }) },
      };
      const notes = [...new Map(reading.notes.map((note) => [note.message, note])).values()];
      const tags = listOf(operation.tags).map(toText);
      return [{ method, path, summary, tags, deprecated: operation.deprecated === true, node, origin, notes }];
    });
  });
  return { title: isObject(document.info) ? toText(document.info.title) : '', operations };
}

function readDocument(text: string): JsonObject {
  let document: unknown;
  try {
    // JSON is YAML too, but its own parser is many times faster.
    document = tryParseJson(text.trim()) ?? parseYaml(text, { merge: true, uniqueKeys: false, logLevel: 'error' });
  } catch (error) {
    throw new FlowError(errors.openApiSyntax({ reason: toFailure(error).message.replace(/:?\n.*/s, '') }));
  }
  if (isObject(document) && /^[23]/.test(toText(document.openapi ?? document.swagger))) return document;
  throw new FlowError(errors.notOpenApi());
}

/** An operation's own parameter replaces its path's. */
function parametersOf(reading: Reading, item: JsonObject, operation: JsonObject): JsonObject[] {
  const all = [...listOf(item.parameters), ...listOf(operation.parameters)].map((entry) => follow(reading, entry));
  return [
    ...new Map(
      all.filter(({ name }) => name).map((entry) => [toText([entry.in ?? '', entry.name ?? '']), entry]),
    ).values(),
  ];
}

function serverOf(reading: Reading, nearest: Json | undefined, location: string | undefined): string {
  const { host, basePath, schemes = ['https'], servers, swagger } = reading.document;
  const server = follow(reading, listOf(nearest)[0] ?? listOf(servers)[0]);
  const variables = follow(reading, server.variables);
  const scheme = listOf(schemes).includes('https') ? 'https' : 'http';
  const written = swagger
    ? (host ? `${scheme}://${toText(host)}` : '') + toText(basePath)
    : toText(server.url).replace(/\{([^{}]+)\}/g, (_mark, name: string) =>
        toText(follow(reading, own(variables, name)).default),
      );
  const url = URL.canParse(written || '/', location) ? new URL(written || '/', location).href : written;
  return url.replace(/\/$/, '');
}

function credentialOf(reading: Reading, operation: JsonObject, name: string): CredentialRef | undefined {
  const { components, securityDefinitions, security } = reading.document;
  const schemes = follow(reading, securityDefinitions ?? follow(reading, components).securitySchemes);
  const choices = listOf(operation.security ?? security).map((choice) => Object.keys(follow(reading, choice)));
  // An empty choice means that signing in is optional.
  if (choices.some((choice) => choice.length === 0)) return undefined;
  const carrier = (scheme = ''): Omit<CredentialRef, 'name'> | undefined =>
    carrierOf(follow(reading, own(schemes, scheme)));
  const choice = choices.find((names) => names.length === 1 && carrier(names[0])) ?? choices[0] ?? [];
  const used = choice.find((scheme) => carrier(scheme));
  for (const scheme of choice) if (scheme !== used) reading.notes.push(errors.openApiSecurity({ name: scheme }));
  const carried = carrier(used);
  return carried && { name, ...carried };
}

function carrierOf(scheme: JsonObject): Omit<CredentialRef, 'name'> | undefined {
  const type = toText(scheme.type === 'http' ? scheme.scheme : scheme.type).toLowerCase();
  if (type === 'basic') return { type };
  if (['bearer', 'oauth2', 'openidconnect'].includes(type)) return { type: 'bearer' };
  if (type === 'apikey' && (scheme.in === 'header' || scheme.in === 'query'))
    return { type: scheme.in, key: toText(scheme.name) };
  return undefined;
}
