import type { IndexedFile } from '../../adapters/knowledge/indexed-file.ts';
import { searchInWorker } from '../../adapters/knowledge/search-in-worker.ts';
import { search, type Query } from '../../adapters/knowledge/search.ts';
import type { KnowledgeChunk, KnowledgeRequest } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { bases, loadFiles, type Base } from '../../storage/knowledge.ts';
import { namedConnection } from '../settings/connection.ts';
import { errors } from './errors.ts';

export async function searchBase(
  { knowledgeBaseId: id, query, topK }: KnowledgeRequest,
  signal: AbortSignal,
): Promise<KnowledgeChunk[]> {
  const [base, files] = await Promise.all([bases.get(id), loadFiles(id)]);
  if (!base) throw new FlowError(errors.noBase({ id }));
  const vector = await vectorOf(query, base, files, signal);
  // Comparing every vector of a large base would hold up the page. Keywords take under a millisecond.
  return vector ? searchInWorker(files, { query, topK, vector }) : search(files, { query, topK });
}

async function vectorOf(
  query: string,
  { embeddings }: Base,
  files: IndexedFile[],
  signal: AbortSignal,
): Promise<Query['vector']> {
  if (!embeddings || !query.trim() || !files.some(({ vectors }) => vectors?.model === embeddings.model)) return;
  const { embed } = await import('../../adapters/models/embed.ts');
  const [values] = await embed(namedConnection(embeddings.connection), embeddings.model, [query], signal);
  return { model: embeddings.model, values: values! };
}
