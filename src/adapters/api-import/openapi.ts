import { parse as parseYaml } from 'yaml';
import type { CredentialRef } from '../../core/engine/host.ts';
import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { namer, toolNamer, toToolName } from '../../core/flow/edits/names.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { isObject, own, toText, tryParseJson, type Json, type JsonObject, listOf, objectOf } from '../../core/json.ts';
import { literalText } from '../../core/references/target.ts';
import { http } from '../../nodes/http/node.ts';
import { originOf } from '../secrets/new-credential.ts';
import { errors } from './errors.ts';
import { toRequest } from './openapi-request.ts';
import { follow, type Reading } from './openapi-schema.ts';
import { signIn, type NameCredential } from './openapi-security.ts';

export type Operation = {
  method: string;
  path: string;
  summary: string;
  tags: string[];
  deprecated: boolean;
  /** Its id, name and tool name are distinct within the document. */
  node: Required<Pick<FlowNode, 'id' | 'kind' | 'name' | 'tool' | 'config'>>;
  /** The credentials that the node names, and where they must be allowed to go. */
  credentials: CredentialRef[];
  origin: string | undefined;
  notes: Failure[];
};

const methods = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];
const longestDescription = 1000;

export type Api = { title: string; operations: Operation[]; notes: Failure[] };

/** Lists the operations of an OpenAPI 2.0 or 3.x document. `location` is its URL, for servers given relative to it. */
export function parseOpenApi(
  text: string,
  location?: string,
  nameCredential: NameCredential = ({ name }) => name,
): Api {
  const leftOut: Failure[] = [];
  const document = readDocument(text);
  const toolName = toolNamer();
  const distinctId = namer(['inputs', 'caller', 'credentials', 'row'], '_');
  const operations = Object.entries(objectOf(document.paths)).flatMap(([path, written]) => {
    const item = follow({ document, notes: leftOut }, path.startsWith('x-') ? {} : written);
    return [...methods, 'trace', 'query'].flatMap((verb): Operation[] => {
      const operation = item[verb];
      if (!isObject(operation)) return [];
      const method = verb.toUpperCase();
      if (!methods.includes(verb) || !path.startsWith('/')) {
        leftOut.push(errors.openApiOperation({ operation: `${method} ${path}` }));
        return [];
      }
      const reading: Reading = { document, notes: [] };
      const server = serverOf(reading, operation.servers ?? item.servers, location);
      const origin = originOf(server);
      if (!origin) reading.notes.push(errors.openApiServer());
      const all = parametersOf(reading, item, operation);
      const { credentials, declared, settings } = signIn(reading, operation, all, origin, nameCredential);
      const { config, parameters } = toRequest(reading, method, server + path, operation, declared);
      const name = toolName(toToolName(toText(operation.operationId) || `${verb} ${path}`));
      const summary = toText(operation.summary);
      const about = [...new Set([summary, toText(operation.description)])].join('\n').trim() || `${method} ${path}`;
      const tool = { name, description: literalText(about.slice(0, longestDescription)), parameters };
      const query = { ...config.query, ...settings.query };
      const headers = { ...config.headers, ...settings.headers };
      const node = {
        id: distinctId(name),
        kind: http.kind,
        name,
        tool,
        config: { method, ...config, ...settings, query, headers },
      };
      const notes = [...new Map(reading.notes.map((note) => [note.message, note])).values()];
      const tags = listOf(operation.tags).map(toText);
      const deprecated = operation.deprecated === true;
      return [{ method, path, summary, tags, deprecated, node, credentials, origin, notes }];
    });
  });
  return { title: toText(objectOf(document.info).title), operations, notes: leftOut };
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
  const named = all.filter(({ name }) => name);
  return [...new Map(named.map((entry) => [toText([entry.in ?? '', entry.name ?? '']), entry])).values()];
}

function serverOf(reading: Reading, nearest: Json | undefined, location: string | undefined): string {
  const { host, basePath, schemes = ['https'], servers, swagger } = reading.document;
  const server = follow(reading, listOf(nearest)[0] ?? listOf(servers)[0]);
  const variables = follow(reading, server.variables);
  const scheme = listOf(schemes).includes('https') ? 'https' : 'http';
  const written = swagger
    ? (host ? `${scheme}://${toText(host)}` : '') + toText(basePath)
    : toText(server.url).replace(/\{([^{}]+)\}/g, (mark, name: string) =>
        toText(follow(reading, own(variables, name)).default ?? mark),
      );
  // A variable without a default must not become a parameter, by which the model would choose the server.
  if (written.includes('{')) return '';
  const url = URL.canParse(written || '/', location) ? new URL(written || '/', location).href : written;
  return url.replace(/\/$/, '');
}
