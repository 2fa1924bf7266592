import { hexDigest } from '../../core/digest.ts';
import type { Waiting } from '../../core/engine/waiting.ts';
import { FlowError } from '../../core/failure.ts';
import type { Program } from '../../core/flow/program.ts';
import { canonical, isObject, type Json, type JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { DeltaReader, DeltaWriter } from '../recording/delta.ts';
import type { Entry, Start } from '../recording/entry.ts';
import type { Guarded } from '../recording/guard.ts';
import { packEntry, unpackEntry, type PackedEntry } from '../recording/pack.ts';
import { RepeatReader, RepeatWriter } from '../recording/repeats.ts';
import type { Known } from '../recording/reuse-plan.ts';
import type { Clean } from '../recording/tape.ts';
import { errors } from './errors.ts';

const format = 'tabloom-checkpoint';
const version = 1;

type Checkpoint = {
  format: string;
  version: number;
  /** No two have the same, so a store can tell whether one was used. */
  id: string;
  flow: { id: string; name: string; logic: string };
  waiting: Waiting[];
  /** The `SavedRun`. It is text because the order of its keys matters, and a database may sort them. */
  run: string;
  digest: string;
};

/** All that a waiting run began with and learned. */
interface SavedRun {
  start: Start;
  known?: Known;
  only?: string[];
  /** In the order they ended, then those that did not. */
  entries: Entry[];
  /** The spans whose results came from an earlier run. */
  reused?: string[];
  /** What earlier tries of the run changed. */
  guarded?: Guarded;
  /** A key or credential was removed from its data. */
  lostSecret?: boolean;
}

/** A checkpoint that was read, and what people have answered since, by waiting id. */
export interface GoOn extends SavedRun {
  waiting: Waiting[];
  answers: ReadonlyMap<string, Json>;
}

export function writeCheckpoint(program: Program, saved: SavedRun, waiting: Waiting[], clean: Clean): Checkpoint {
  const writer = new DeltaWriter();
  const data = [saved.start, saved.known, saved.entries.map(({ response, error }) => [response, error])];
  const cleaned = clean(data);
  const packed = {
    ...saved,
    lostSecret: saved.lostSecret || (cleaned !== data && countMarks(cleaned) > countMarks(data)),
    entries: saved.entries.map((entry) => packEntry(entry, writer)),
  };
  const { id, name } = program.main.flow;
  const content = {
    format,
    version,
    id: newId(24),
    flow: { id, name, logic: logicOf(program) },
    waiting: JSON.parse(JSON.stringify(clean(waiting))) as Waiting[],
    run: new RepeatWriter(writer.identities).write(packed, clean),
  };
  return { ...content, digest: digestOf(content) };
}

/** Throws unless it is a whole checkpoint of this very flow. */
function checkCheckpoint(program: Program, data: unknown): Checkpoint {
  if (!isObject(data) || data.format !== format) throw new FlowError(errors.notOne());
  if (data.version !== version) throw new FlowError(errors.version());
  // The bytes of files are checked against their own ids.
  const { digest, contents: _contents, ...content } = data;
  if (digest !== digestOf(content)) throw new FlowError(errors.damaged());
  const checkpoint = data as unknown as Checkpoint;
  const { id, name, logic } = checkpoint.flow;
  if (id !== program.main.flow.id) throw new FlowError(errors.otherFlow({ flow: name }));
  if (logic !== logicOf(program)) throw new FlowError(errors.changed());
  return checkpoint;
}

export function waitingIn(program: Program, data: unknown): Waiting[] {
  return checkCheckpoint(program, data).waiting;
}

/** Throws for a checkpoint that cannot be used and for an unknown id. An answer that does not fit is asked again. */
export function readAnswers(program: Program, data: unknown, answers: JsonObject): GoOn {
  const { waiting, run } = checkCheckpoint(program, data);
  const ids = new Set(waiting.map(({ id }) => id));
  const unknown = Object.keys(answers).find((id) => !ids.has(id));
  if (unknown !== undefined) throw new FlowError(errors.unknownId({ id: unknown, ids: [...ids].join(', ') }));
  const saved = new RepeatReader().read(JSON.parse(run) as Json) as unknown as SavedRun;
  const reader = new DeltaReader();
  const entries = (saved.entries as unknown as PackedEntry[]).map((entry) => unpackEntry(entry, reader));
  return { ...saved, entries, waiting, answers: new Map(Object.entries(answers)) };
}

/** A digest of what the flows do. Cards may move, and notes, descriptions and tests may change. */
function logicOf({ file, kinds }: Program): string {
  const flows = file.flows.map(({ id, version: published, nodes, edges }) => ({
    id,
    published,
    edges,
    nodes: nodes.flatMap(({ position: _position, folded: _folded, description: _description, ...node }) =>
      kinds.get(node.kind)?.inert ? [] : node,
    ),
  }));
  return digestOf(flows);
}

function digestOf(value: unknown): string {
  return hexDigest(canonical(value));
}
