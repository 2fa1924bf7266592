import type { Json, JsonObject } from '../../core/json.ts';
import type { Target } from './diagnose.ts';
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
