import { type Json, type JsonObject, objectOf, textOf } from '../../core/json.ts';
import type { Connection } from './connection.ts';
import type { Target } from './diagnose.ts';
import { endpointOf } from './endpoint.ts';
import { exchange } from './exchange.ts';
import { BadAnswer } from './provider-error.ts';
import { waitToRetry } from './retry.ts';
import { requestText } from './wire.ts';

/** One try at a request whose answer is one JSON object. */
export async function fetchAnswer(
  { endpoint, path }: Pick<Target, 'endpoint' | 'path'>,
  signal: AbortSignal,
  body?: JsonObject,
): Promise<JsonObject> {
  const events: JsonObject[] = [];
  const listener = { add: (more: JsonObject[]) => void events.push(...more) };
  await exchange(endpoint, { path, body: body && requestText(body), signal, listener });
  return events[0] ?? {};
}

/** The list in a JSON answer, with the retries and named failures of any model request. */
export async function fetchList(target: Target, signal: AbortSignal, body?: JsonObject, key = 'data'): Promise<Json[]> {
  const causes: string[] = [];
  for (;;) {
    try {
      const answer = await fetchAnswer(target, signal, body && { ...target.endpoint.extra, ...body });
      const list = answer[key];
      // Ollama lists no models as null.
      if (list === null) return [];
      if (!Array.isArray(list)) throw new BadAnswer('foreign', JSON.stringify(answer));
      return list;
    } catch (error) {
      await waitToRetry(error, causes, target, { signal, report: () => {} });
    }
  }
}

/** The names of the server's models, sorted. Someone is waiting, so a failure is not retried. */
export async function listModels(connection: Connection, signal = new AbortController().signal): Promise<string[]> {
  const endpoint = endpointOf({ idleTimeoutMs: 20_000, ...connection, maxRetries: 0 });
  const query = endpoint.query || (endpoint.preset.modelsQuery ?? '');
  const models = await fetchList({ endpoint: { ...endpoint, query }, model: '', path: '/models' }, signal);
  const names = models.map((model) => textOf(objectOf(model).id).replace(endpoint.preset.modelPrefix ?? '', ''));
  return [...new Set(names.filter(Boolean))].sort();
}
