import { outdated } from '../../runtime/evaluation/answers.ts';
import { answers, deleteEvaluation, evaluations, parts, type EvaluationRecord } from '../../storage/evaluations.ts';
import { readCells } from './kept-evaluation.ts';

/** What is kept of one flow. Its latest evaluation is kept whatever its size. */
export const evaluationBudget = { count: 30, bytes: 200_000_000 };

/** Newest first. */
export async function listEvaluations(flowId: string): Promise<EvaluationRecord[]> {
  return (await evaluations.list(flowId)).sort((a, b) => b.startedAt - a.startedAt);
}

/** Deletes the oldest evaluations that pass the budget, and the answers that are of no more use. */
export async function pruneEvaluations(flowId: string, budget = evaluationBudget): Promise<void> {
  const [records, stored] = await Promise.all([listEvaluations(flowId), answers.list(flowId)]);
  const sizes = new Map(stored.map(({ id, bytes }) => [id, bytes]));
  const isFull = [...records, ...stored].reduce((sum, { bytes }) => sum + bytes, 0) > budget.bytes;
  const replaced = new Set(outdated(stored.map(({ answer }) => answer)));
  if (!isFull && replaced.size === 0 && records.length <= budget.count) return;

  const shown = new Set<string>();
  let total = 0;
  for (const [index, { id, bytes }] of records.entries()) {
    const own = new Set((await readCells(id)).flatMap(({ answerId = '' }) => (shown.has(answerId) ? [] : answerId)));
    total += [...own].reduce((sum, answerId) => sum + (sizes.get(answerId) ?? 0), bytes);
    if (index > 0 && (index >= budget.count || total > budget.bytes)) await deleteEvaluation(id);
    else for (const answerId of own) shown.add(answerId);
  }
  // An answer that knows of a change that was sent stays until a newer one does, or the change would be sent again.
  const spare = new Set(
    stored.filter(({ id, answer }) => !shown.has(id) && (replaced.has(id) || (isFull && !answer.changed))),
  );
  const files = new Set([...spare].map(({ filePart }) => filePart));
  for (const record of stored) if (!spare.has(record)) files.delete(record.filePart);
  const ids = [...spare].map(({ id }) => id);
  await answers.delete(...ids);
  await parts.delete(...ids, ...files);
}
