import { FlowError } from '../../core/failure.ts';
import { isObject, type JsonObject } from '../../core/json.ts';
import type { PackedEntry } from '../recording/pack.ts';
import type { Clean } from '../recording/tape.ts';
import {
  outdated,
  packEntries,
  unpackEntries,
  type Answer,
  type AnswerRecording,
  type AnswerStore,
  type KeptEntry,
} from './answers.ts';
import { errors } from './errors.ts';

const format = 'tabloom-answers';

type Kept = { answer: Answer; entries: PackedEntry[] };

/** The library's store. A program keeps it between evaluations as plain JSON. */
export class AnswersInMemory implements AnswerStore {
  private readonly kept = new Map<string, Kept>();

  constructor(
    private readonly clean: Clean,
    earlier: unknown = { format, kept: [] },
  ) {
    if (!isObject(earlier) || earlier.format !== format || !Array.isArray(earlier.kept))
      throw new FlowError(errors.notAnswers());
    for (const each of structuredClone(earlier.kept) as unknown as Kept[]) this.kept.set(each.answer.id, each);
  }

  answers(): Answer[] {
    return Array.from(this.kept.values(), ({ answer }) => answer);
  }

  entries(id: string): KeptEntry[] {
    return unpackEntries(this.kept.get(id)?.entries);
  }

  save(answer: Answer, recording?: AnswerRecording): void {
    const entries = recording ? this.clean(packEntries(recording)) : (this.kept.get(answer.id)?.entries ?? []);
    this.kept.set(answer.id, { answer, entries });
  }

  toJson(): JsonObject {
    for (const id of outdated(this.answers())) this.kept.delete(id);
    return JSON.parse(JSON.stringify({ format, kept: [...this.kept.values()] })) as JsonObject;
  }
}
