import * as z from 'zod/mini';
import { cached } from '../../core/cached.ts';
import type { Effect } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { describeIssue, whole } from '../../core/flow/shape.ts';
import type { JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';
import { indexFile, withFile, type IndexedFile } from './indexed-file.ts';
import { search } from './search.ts';

const chunk = z.object({ text: z.string(), page: z.optional(whole(1)), heading: z.optional(z.string()) });

/** A knowledge base as it travels in a flow file: its text, without index or vectors. */
const bundledBaseSchema = z.object({
  id: z.string().check(z.minLength(1)),
  name: z.string(),
  files: z.array(z.object({ name: z.string(), chunks: z.array(chunk) })),
});

export type BundledBase = z.infer<typeof bundledBaseSchema>;

/** Validates a flow file's `knowledge`. */
export function readBases(knowledge: JsonObject[]): BundledBase[] {
  const result = z.object({ knowledge: z.array(bundledBaseSchema) }).safeParse({ knowledge });
  if (result.success) return result.data.knowledge;
  throw new FlowError(errors.invalid({ cause: describeIssue(result.error.issues[0]!, { knowledge }) }));
}

/** Searches the bases in a flow file by keyword. Each is indexed when first asked. */
export function bundledKnowledge(bases: JsonObject[]): Effect<'knowledge'> {
  const indexed = new Map<string, IndexedFile[]>();
  return async ({ knowledgeBaseId: id, query, topK }) => {
    const files = cached(indexed, id, () => {
      const base = readBases(bases).find((candidate) => candidate.id === id);
      if (!base) throw new FlowError(errors.notBundled({ id }));
      return base.files.map(({ name, chunks }) => indexFile(name, chunks)).reduce(withFile, []);
    });
    return search(files, { query, topK });
  };
}
