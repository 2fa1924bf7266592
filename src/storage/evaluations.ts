import type { Failure } from '../core/failure.ts';
import type { Answer } from '../runtime/evaluation/answers.ts';
import type { VariantSummary } from '../runtime/evaluation/results.ts';
import { deleteWithOwned, Table } from './table.ts';
import { write } from './transaction.ts';

/** Where a node keeps a prompt. */
export interface PromptPlace {
  nodeId: string;
  section: 'config' | 'inputs';
  key: string;
}

export type VariantSpec =
  | { type: 'draft' }
  | { type: 'version'; version: number }
  | { type: 'model'; connection?: string; model?: string }
  | ({ type: 'prompt'; number: number; text: string } & PromptPlace);

/** What the user chose for an evaluation, besides what the flow holds. */
export interface Setup {
  variants: VariantSpec[];
  repeats: number;
  concurrency: number;
  maxCost?: number;
  /** The tools and steps whose changes are really sent. */
  send?: string[];
  /** Nothing from before the evaluation is reused, except changes that were sent. */
  fresh?: boolean;
}

export interface EvaluationRecord extends Setup {
  id: string;
  /** The flow's id. */
  ownerId: string;
  startedAt: number;
  rows: number;
  /** A digest of its cases and checks. Pass rates are comparable only where it is the same. */
  yardstick: string;
  /** In dollars; null if a price is unknown. */
  spent: number | null;
  /** What `spent` may reach. Going on after the cap was reached raises it. */
  limit?: number;
  /** Set once every cell has run. */
  figures?: Pick<VariantSummary, 'passRate' | 'interval' | 'cost'>[];
  stoppedBy?: Failure[];
  /** Of its parts. */
  bytes: number;
}

export interface AnswerRecord {
  id: string;
  ownerId: string;
  answer: Answer;
  /** The id of the part that holds its flow file, which many answers share. */
  filePart: string;
  /** Of its recording, which is the part with the same id. */
  bytes: number;
}

export interface Part {
  id: string;
  ownerId: string;
  text: string;
}

export const evaluations = new Table<EvaluationRecord>('evaluations');
export const answers = new Table<AnswerRecord>('answers');
/** JSON text. An evaluation owns its source and its cells; a flow owns its setup and its answers' recordings. */
export const parts = new Table<Part>('evaluationParts');

/** Writes all or nothing. A record's revision is not counted, as only the tab that holds the flow's lock writes. */
export function putEvaluation(record: EvaluationRecord, texts: Part[], kept: AnswerRecord[] = []): Promise<void> {
  return write(
    [evaluations.name, answers.name, parts.name],
    async (transaction) => {
      await Promise.all([
        transaction(evaluations).put({ ...record, revision: 1 }),
        ...texts.map((part) => transaction(parts).put({ ...part, revision: 1 })),
        ...kept.map((answer) => transaction(answers).put({ ...answer, revision: 1 })),
      ]);
    },
    { makeRoom: true },
  );
}

export function deleteEvaluation(id: string): Promise<void> {
  return write([evaluations.name, parts.name], (transaction) => deleteWithOwned(transaction, evaluations.name, id));
}
