import { activeNodes, connectionsOf, connectionVariable } from '../adapters/host/needs.ts';
import type { ConnectionOptions, NodeHostOptions } from '../adapters/host/node-host.ts';
import type { Program } from '../core/flow/program.ts';
import { resourcesOf } from '../core/flow/resources.ts';
import { isObject, tryParseJson, type JsonObject } from '../core/json.ts';
import { report } from './terminal.ts';

function usualConnection(): ConnectionOptions | undefined {
  const { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey, OPENAI_MODEL: model } = process.env;
  if (!baseURL && !apiKey) return undefined;
  const body = bodyIn('OPENAI_BODY');
  return { baseURL: baseURL || 'https://api.openai.com/v1', apiKey, model: model || undefined, body };
}

function bodyIn(variable: string): JsonObject | undefined {
  const text = process.env[variable];
  if (!text) return undefined;
  const body = tryParseJson(text);
  if (!isObject(body)) throw new Error(`${variable} is not a JSON object. Write it like '{"top_p": 0.9}'.`);
  return body;
}

/** The start of the variables that are set for a connection, if any are. */
function prefixFor(name: string): string | undefined {
  return [`TABLOOM_CONNECTION_${name}`, connectionVariable(name)].find((prefix) =>
    ['BASE_URL', 'API_KEY', 'MODEL', 'BODY'].some((part) => process.env[`${prefix}_${part}`]),
  );
}

/** A key goes only to the address that is set beside it. With a model alone, the usual server and key are used. */
function namedConnection(prefix: string): ConnectionOptions | undefined {
  const { [`${prefix}_BASE_URL`]: baseURL, [`${prefix}_API_KEY`]: apiKey } = process.env;
  if (apiKey && !baseURL)
    throw new Error(`${prefix}_API_KEY is set, but not where that key may go. Set ${prefix}_BASE_URL too.`);
  const server: ConnectionOptions | undefined = baseURL ? { baseURL, apiKey } : usualConnection();
  const model = process.env[`${prefix}_MODEL`] || process.env.OPENAI_MODEL || undefined;
  return server && { ...server, model, body: bodyIn(`${prefix}_BODY`) ?? server.body };
}

/** The connections that the environment gives a flow. */
export function connectionsFor(
  program: Program,
  others: string[] = [],
): Pick<NodeHostOptions, 'connection' | 'connections'> {
  const named = [...connectionsOf(activeNodes(program)), ...others].flatMap((name) => {
    const prefix = prefixFor(name);
    const connection = prefix && namedConnection(prefix);
    return connection ? [[name, connection] as const] : [];
  });
  return { connection: usualConnection(), connections: Object.fromEntries(named) };
}

/** A flow that compares two connections must not quietly compare one with itself. */
export function assertConnectionsApart(program: Program): void {
  const names = connectionsOf(activeNodes(program));
  const merged = names.filter((name) => names.some((other) => other !== name && prefixFor(other) === prefixFor(name)));
  if (merged.length === 0) return;
  const lines = merged.map((name) => `\n  "${name}": ${connectionVariable(name)}_BASE_URL, _API_KEY and _MODEL`);
  throw new Error(
    `This flow names several connections, and these would all be served by one. Set the variables of each:${lines.join('')}`,
  );
}

export function reportOverride(program: Program, model: string): void {
  const names = activeNodes(program).flatMap((planNode) => {
    const asked = resourcesOf(planNode);
    if (asked.model === undefined) return [];
    const own = [asked.model, asked.connection].filter(Boolean).join(' on ');
    return `"${planNode.node.name}"${own && ` (instead of ${own})`}`;
  });
  report(names.length > 0 ? `--model: ${model} answers for ${names.join(', ')}.` : '--model: no node asks a model.');
}
