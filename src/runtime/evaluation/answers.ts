import type { Charge } from '../../adapters/models/prices.ts';
import { cached } from '../../core/cached.ts';
import { hexDigest } from '../../core/digest.ts';
import type { RunResult } from '../../core/engine/run.ts';
import type { Trace } from '../../core/engine/trace.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { canonical } from '../../core/json.ts';
import { DeltaReader, DeltaWriter } from '../recording/delta.ts';
import type { Entry, Start } from '../recording/entry.ts';
import { packEntry, unpackEntry, type PackedEntry } from '../recording/pack.ts';
import type { Conduct } from '../tests/checks.ts';

export interface Verdict {
  pass: boolean;
  reason: string;
  charge: Charge;
  /** What a person said instead. It holds for as long as the judge would be asked the same. */
  overruled?: boolean;
}

/** All that grading needs of one run. It is small, plain JSON, and holds no secret. */
export interface Answer extends Conduct {
  id: string;
  /** Names the case and which repeat of it. Only an answer in the same slot is ever reused. */
  slot: string;
  variant: string;
  /** A digest of all that the run depended on besides its case. */
  logic: string;
  at: number;
  /** Unless it succeeded, only its recording is of use. */
  status: 'succeeded' | 'failed' | 'unfinished';
  error?: RunResult['error'];
  /** With the time that its reused requests took when they were made. */
  durationMs: number;
  charges: Charge[];
  /** How many requests to models and servers it took. */
  requests: number;
  /** It sent a change, or knows of one that an earlier run sent. */
  changed?: boolean;
  /** By a digest of the judge's request. */
  verdicts: Record<string, Verdict>;
}

/** `via` is a digest of the server and model that answered, and `from` and `to` say when. A store must keep all of these. */
export type KeptEntry = Entry & { via?: string; from?: number; to?: number };

/** What lies behind an answer. The store removes the secrets from whatever it keeps of this. */
export interface AnswerRecording {
  file: FlowFile;
  start: Start;
  entries: KeptEntry[];
  /** Changes that earlier runs of the case sent and this one did not come to. */
  carried: KeptEntry[];
  /** These two are unset while it runs. */
  trace?: Trace;
  result?: RunResult;
}

/** Where one flow's answers outlast an evaluation. */
export interface AnswerStore {
  /** All of them, without their recordings. */
  answers(): Promise<Answer[]> | Answer[];
  /** The `entries` of an answer's recording, followed by its `carried`. */
  entries(id: string): Promise<KeptEntry[]> | KeptEntry[];
  /**
   * Adds or replaces an answer. Without a recording, the one that it has stays. One that has `changed` must be safely
   * stored when this resolves, as a change is sent next; any other may be written a little later.
   */
  save(answer: Answer, recording?: AnswerRecording): Promise<void> | void;
}

export function packEntries({ entries, carried }: AnswerRecording): PackedEntry[] {
  const writer = new DeltaWriter();
  return [...entries, ...carried].map((entry) => packEntry(entry, writer));
}

export function unpackEntries(packed: readonly PackedEntry[] = []): KeptEntry[] {
  const reader = new DeltaReader();
  return packed.map((entry) => unpackEntry(entry, reader));
}

export function digestOf(value: unknown): string {
  return hexDigest(canonical(value), 16);
}

/** Each slot's answers, newest first. */
export function bySlot(answers: readonly Answer[]): Map<string, Answer[]> {
  const slots = new Map<string, Answer[]>();
  for (const answer of answers.toSorted((a, b) => b.at - a.at)) cached(slots, answer.slot, () => []).push(answer);
  return slots;
}

/** So many of a variant's answers to a case are worth keeping, which lets an edit be undone for free. */
const keptVersions = 3;

/** The ids of the answers that newer ones have replaced. A store may delete those that no kept evaluation shows. */
export function outdated(answers: readonly Answer[]): string[] {
  return [...bySlot(answers).values()].flatMap((slot) =>
    slot.flatMap(({ id, variant }, index) =>
      slot.slice(0, index).filter((newer) => newer.variant === variant).length >= keptVersions ? id : [],
    ),
  );
}
