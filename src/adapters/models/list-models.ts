import type { Connection } from './connection.ts';
import { endpointOf } from './endpoint.ts';
import { fetchList } from './fetch-list.ts';
import { objectOf, textOf } from './wire.ts';

/** The names of the server's models, sorted. Someone is waiting, so a failure is not retried. */
export async function listModels(connection: Connection, signal = new AbortController().signal): Promise<string[]> {
  const endpoint = endpointOf({ idleTimeoutMs: 20_000, ...connection, maxRetries: 0 });
  const query = endpoint.query || (endpoint.preset.modelsQuery ?? '');
  const models = await fetchList({ endpoint: { ...endpoint, query }, model: '', path: '/models' }, signal);
  const names = models.map((model) => textOf(objectOf(model).id).replace(endpoint.preset.modelPrefix ?? '', ''));
  return [...new Set(names.filter(Boolean))].sort();
}
