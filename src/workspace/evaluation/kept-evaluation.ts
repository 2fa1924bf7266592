import { createStore } from 'zustand/vanilla';
import { cached } from '../../core/cached.ts';
import { Trace } from '../../core/engine/trace.ts';
import { FlowError } from '../../core/failure.ts';
import { migrateFile } from '../../core/flow/migrate.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { digestOf, type Answer, type AnswerRecording } from '../../runtime/evaluation/answers.ts';
import type { Evaluation } from '../../runtime/evaluation/format.ts';
import { overrule, summarize, type Cell, type VariantSummary } from '../../runtime/evaluation/results.ts';
import { parseRun, serializeRun } from '../../runtime/runs/stored-run.ts';
import {
  answers,
  evaluations,
  parts,
  putEvaluation,
  type AnswerRecord,
  type EvaluationRecord,
  type Part,
} from '../../storage/evaluations.ts';
import { attempt } from '../notices.ts';
import { PageRun } from '../runs/store.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { errors } from './errors.ts';
import { nameOf } from './setup.ts';

/** What an evaluation ran on. Going on with it uses these, whatever has been edited since. */
export interface Source extends Evaluation {
  /** By variant. */
  files: FlowFile[];
  /** The saved tests, whose recordings may answer a change. */
  tests?: JsonObject[];
}

/** An evaluation as this tab knows it. Its record and cells change in place, and `store` tells when. */
export class KeptEvaluation {
  readonly store = createStore(() => 0);
  stop: (() => void) | undefined;
  /** By row, then repeat, then variant. */
  private readonly cells: (Cell | undefined)[];
  private unsaved = { cells: [] as Cell[], texts: [] as Part[], answers: new Map<string, AnswerRecord>() };
  private readonly fileParts = new Map<FlowFile, string>();
  private queue: Promise<unknown> = Promise.resolve();
  private drawing = false;
  private writtenAt = 0;

  constructor(
    public record: EvaluationRecord,
    readonly source: Source,
  ) {
    this.cells = Array.from({ length: record.rows * record.repeats * record.variants.length });
  }

  get total(): number {
    return this.cells.length;
  }

  get done(): Cell[] {
    return this.cells.filter((cell) => cell !== undefined);
  }

  at(place: Pick<Cell, 'row' | 'repeat' | 'variant'>): Cell | undefined {
    return this.cells[this.indexOf(place)];
  }

  set(cell: Cell): void {
    this.cells[this.indexOf(cell)] = cell;
    this.unsaved.cells.push(cell);
    this.changed();
  }

  summarize(baseline?: number): VariantSummary[] {
    const { variants, rows, repeats } = this.record;
    return summarize({ names: variants.map(nameOf), rows, repeats }, this.done, baseline);
  }

  /** Puts the figures that the plot over time needs into the record, if every cell has run. */
  noteFigures(): void {
    if (this.done.length < this.total) return;
    this.record.figures = this.summarize().map(({ passRate, interval, cost }) => ({ passRate, interval, cost }));
  }

  /** Gives the record that the next `save` writes. A recording is stored as history stores a run. */
  async addRecording(answer: Answer, recording: AnswerRecording, plan: Plan): Promise<AnswerRecord> {
    const { file, start, entries, carried, trace = new Trace(), result } = recording;
    const { id } = answer;
    const { ownerId } = this.record;
    // The flow is the same in thousands of runs, so it is stored once, apart from them.
    const bare: FlowFile = { ...file, flows: [{ id: ownerId, name: '', nodes: [], edges: [] }] };
    const run = { id, file: bare, trace, result, interrupted: false };
    const { text, bytes } = await serializeRun(
      { ...run, recording: { way: 'run', start, entries, carried } },
      plan,
      cleanRecord,
    );
    const filePart = cached(this.fileParts, file, () => {
      const part = { id: `${ownerId}/file-${digestOf(file)}`, ownerId, text: JSON.stringify(file) };
      this.unsaved.texts.push(part);
      return part.id;
    });
    this.unsaved.texts.push({ id, ownerId, text });
    return this.addAnswer({ id, ownerId, answer, filePart, bytes });
  }

  addAnswer(record: AnswerRecord): AnswerRecord {
    this.unsaved.answers.set(record.id, record);
    return record;
  }

  /** Stores all that is new. What comes during one write shares the next. */
  save(): Promise<void> {
    const work = async (): Promise<void> => {
      const { record, unsaved } = this;
      this.unsaved = { cells: [], texts: [], answers: new Map() };
      if (unsaved.cells.length > 0) {
        // Cells are only appended. Ids sort by time, and of two cells for one place the later counts.
        this.writtenAt = Math.max(this.writtenAt + 1, Date.now());
        const text = JSON.stringify(unsaved.cells);
        unsaved.texts.push({ id: `${record.id}/cells-${this.writtenAt}-${newId()}`, ownerId: record.id, text });
        record.bytes += text.length;
      }
      try {
        await putEvaluation(record, unsaved.texts, [...unsaved.answers.values()]);
      } catch (error) {
        this.unsaved.texts.unshift(...unsaved.texts);
        this.unsaved.answers = new Map([...unsaved.answers, ...this.unsaved.answers]);
        throw error;
      }
      this.changed();
    };
    return (this.queue = this.queue.then(work, work));
  }

  /** Reads what is stored, which another tab may have added to. */
  async catchUp(): Promise<void> {
    const [record, cells] = await Promise.all([evaluations.get(this.record.id), readCells(this.record.id)]);
    if (!record) throw new FlowError(errors.gone());
    this.record = record;
    for (const cell of cells) this.cells[this.indexOf(cell)] = cell;
    this.changed();
  }

  /** Undefined takes a person's verdict back. Later evaluations of the same answer keep it. */
  async overrule(cell: Cell, check: number, pass: boolean | undefined): Promise<void> {
    const kept = await answers.get(cell.answerId ?? '');
    if (!kept) throw new FlowError(errors.gone());
    const next = overrule(cell, kept.answer, check, pass);
    this.set(next.cell);
    this.addAnswer({ ...kept, answer: next.answer });
    this.noteFigures();
    await this.save();
  }

  private indexOf({ row, repeat, variant }: Pick<Cell, 'row' | 'repeat' | 'variant'>): number {
    return (row * this.record.repeats + repeat) * this.record.variants.length + variant;
  }

  /** Each drawing sums up every cell, so a large evaluation is drawn less often. */
  private changed(): void {
    if (this.drawing) return;
    this.drawing = true;
    const waitMs = this.stop ? 100 + this.total / 40 : 0;
    setTimeout(() => {
      this.drawing = false;
      this.store.setState((version) => version + 1, true);
    }, waitMs);
  }
}

export async function readCells(id: string): Promise<Cell[]> {
  const ids = (await parts.ids(id)).filter((partId) => partId.startsWith(`${id}/cells`)).sort();
  const found = await Promise.all(ids.map((partId) => parts.get(partId)));
  return found.flatMap((part) => JSON.parse(part?.text ?? '[]') as Cell[]);
}

/** The run behind an answer, to show or to fork. Undefined until it is stored. */
export async function openAnswer(id: string): Promise<PageRun | undefined> {
  const [kept, rest] = await Promise.all([answers.get(id), parts.get(id)]);
  const file = kept && (await parts.get(kept.filePart));
  if (!file || !rest) return undefined;
  const data = {
    ...parseRun(id, rest.text),
    file: migrateFile(JSON.parse(file.text) as JsonObject) as unknown as FlowFile,
  };
  data.recording.start.isCase = true;
  return Object.assign(new PageRun(id, data.file), data);
}

const loaded = new Map<string, Promise<KeptEvaluation>>();

export function loadEvaluation(id: string): Promise<KeptEvaluation> {
  return cached(loaded, id, async () => {
    const [record, source] = await Promise.all([evaluations.get(id), parts.get(`${id}/source`)]);
    if (!record || !source) throw new FlowError(errors.gone());
    const evaluation = new KeptEvaluation(record, JSON.parse(source.text) as Source);
    await evaluation.catchUp();
    return evaluation;
  });
}

evaluations.watch(({ ids, remote }) => {
  for (const id of ids.filter((each) => loaded.has(each)))
    attempt(async () => {
      if (!(await evaluations.get(id))) loaded.delete(id);
      const evaluation = await loaded.get(id);
      // While this tab runs it, its own record is the newer one.
      if (remote && !evaluation?.stop) await evaluation?.catchUp();
    });
});
