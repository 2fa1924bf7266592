import { FlowError, toFailure } from '../../core/failure.ts';
import { type JsonObject, objectOf, listOf } from '../../core/json.ts';
import type { Connection } from './connection.ts';
import { wrongAddress, type Target } from './diagnose.ts';
import { endpointOf } from './endpoint.ts';
import { errors } from './errors.ts';
import { fetchList } from './fetch-list.ts';

const usualBatch = 32;

/** One vector for each text, in order. Batches go side by side, and the first to fail stops the rest. */
export async function embed(
  connection: Connection,
  model: string,
  texts: readonly string[],
  signal: AbortSignal,
): Promise<number[][]> {
  const endpoint = endpointOf(connection);
  signal.throwIfAborted();
  const target = { endpoint, model, path: '/embeddings' };
  const size = endpoint.preset.embeddingBatch ?? usualBatch;
  const over = new AbortController();
  const either = AbortSignal.any([signal, over.signal]);

  const embedBatch = async (batch: readonly string[]): Promise<number[][]> => {
    // OpenAI refuses an empty text.
    const input = batch.map((text) => text || ' ');
    const rows =
      (await embedWholeOnOllama(target, input, either)) ??
      (await fetchList(target, either, { model, input, encoding_format: 'float' })).map(objectOf);
    const vectors = rows
      .sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
      .map((row) => listOf(row.embedding));
    if (vectors.length === batch.length && vectors.every(isVector)) return vectors;
    // Without /v1, llama.cpp answers in a format of its own, with a list of vectors for each text.
    if (Array.isArray(vectors[0]?.[0])) throw new FlowError(wrongAddress(JSON.stringify(rows[0]).slice(0, 60), target));
    throw new FlowError(errors.badEmbeddings({ name: endpoint.name, model }));
  };

  try {
    const starts = Array.from({ length: Math.ceil(texts.length / size) }, (_, index) => index * size);
    return (await Promise.all(starts.map((start) => embedBatch(texts.slice(start, start + size))))).flat();
  } finally {
    over.abort();
  }
}

/** Ollama's `/v1` embeds just the start of a long text, while its own API can be told to refuse it. */
async function embedWholeOnOllama(
  target: Target,
  input: string[],
  signal: AbortSignal,
): Promise<JsonObject[] | undefined> {
  const { endpoint, model } = target;
  if (endpoint.preset.id !== 'ollama' || !endpoint.base.endsWith('/v1')) return undefined;
  try {
    const ownAPI = { ...target, path: '/../api/embed' };
    const vectors = await fetchList(ownAPI, signal, { model, input, truncate: false }, 'embeddings');
    return vectors.map((embedding) => ({ embedding }));
  } catch (error) {
    const { code } = toFailure(error);
    // A proxy may pass on `/v1` alone.
    if (/^model\.(notAnAPI|forbidden|redirected|blocked)$/.test(code)) return undefined;
    throw code === 'model.contextTooLong' ? new FlowError(errors.embeddingCut({ name: endpoint.name, model })) : error;
  }
}

function isVector(values: unknown[]): values is number[] {
  return values.length > 0 && values.every((value) => typeof value === 'number');
}
