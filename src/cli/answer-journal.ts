import {
  outdated,
  packEntries,
  unpackEntries,
  type Answer,
  type AnswerRecording,
  type AnswerStore,
  type KeptEntry,
} from '../runtime/evaluation/answers.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import { Journal, type KeptRows } from './journal.ts';

/** An evaluation's answers in a journal like that of `--rows`. A command that only regrades writes nothing. */
export class AnswerJournal implements AnswerStore {
  private readonly journal: Journal;
  private rows: KeptRows = new Map();
  private opening: Promise<void> | undefined;

  /** With `restart`, a journal that cannot be read is replaced. */
  constructor(
    name: string,
    private readonly clean: Clean,
    private readonly restart = false,
  ) {
    this.journal = new Journal(name, { flow: '', json: false, record: true });
  }

  async answers(): Promise<Answer[]> {
    const kept = await this.journal
      .read()
      .catch((error: unknown) => (this.restart ? undefined : Promise.reject(error)));
    this.rows = kept?.rows ?? this.rows;
    return this.all();
  }

  entries(id: string): KeptEntry[] {
    return unpackEntries(this.rows.get(id)?.outcome?.entries);
  }

  async save(answer: Answer, recording?: AnswerRecording): Promise<void> {
    await (this.opening ??= this.journal.open(this.rows));
    const entries = recording ? this.clean(packEntries(recording)) : this.rows.get(answer.id)?.outcome?.entries;
    this.journal.addOutcome(answer.id, 0, { output: {}, answer, entries }, answer.changed);
  }

  async close(isFinished: boolean): Promise<void> {
    if (!this.opening) return;
    for (const id of outdated(this.all())) this.rows.delete(id);
    await this.journal.close(isFinished);
  }

  private all(): Answer[] {
    return [...this.rows.values()].flatMap(({ outcome }) => outcome?.answer ?? []);
  }
}
