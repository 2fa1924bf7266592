import type { Stats } from 'node:fs';
import { access, constants, readFile, realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import type { Entry, Start } from '../runtime/recording/entry.ts';
import { errors } from '../runtime/recording/errors.ts';
import { packedRun, packRuns, unpackRuns, type PackedEntry } from '../runtime/recording/pack.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import { findSuspects, replaceSuspects } from '../adapters/secrets/suspects.ts';
import { describeIssue } from '../core/flow/shape.ts';
import { isObject, tryParseJson } from '../core/json.ts';
import { naming } from './open-flow.ts';
import { replaceFile } from './replace-file.ts';
import { report } from './terminal.ts';

const format = 'tabloom-recording';

const recordingFile = z.object({
  version: z.literal(1),
  model: z.optional(z.string()),
  rows: z.optional(z.boolean()),
  runs: z.array(packedRun),
});

export type RecordedRun = Omit<Start, 'conversation'> & { entries: Entry[] };

/** A run that is ready for the disk. */
export interface StoredRun {
  packed: Omit<RecordedRun, 'entries'> & { entries: PackedEntry[] };
  /** The places where something that looked like a secret was replaced. */
  replaced: string[];
}

export interface Recording {
  /** What `--model` was. */
  model?: string;
  /** The runs are the rows of a table, not the turns of a conversation. */
  rows?: boolean;
  runs: RecordedRun[];
}

export function readRecording(path: string): Promise<Recording> {
  return naming(path, async () => {
    const data = tryParseJson(new TextDecoder().decode(await readFile(path)));
    if (!isObject(data) || data.format !== format) throw new Error('This is not a whole recording made by --record.');
    const { data: file, error } = recordingFile.safeParse(data);
    if (error) throw new Error(errors.damaged({ cause: describeIssue(error.issues[0]!, data) }).message);
    return { ...file, runs: unpackRuns(file.runs) };
  });
}

/** Before the run, so that a bad path costs no tokens and a slip of the hand overwrites nothing but a recording. */
export function checkRecordingPath(path: string, inputPaths: (string | undefined)[]): Promise<void> {
  return naming(path, async () => {
    const [target, ...inputs] = await Promise.all([path, ...inputPaths].map(statOf));
    if (target && inputs.some((input) => input?.dev === target.dev && input.ino === target.ino))
      throw new Error('--record would overwrite a file that this run reads. Name another.');
    if (target?.isDirectory()) throw new Error('This is a folder, not a file.');
    if (target?.isFile() && target.size > 0 && !(await readFile(path)).includes(`"${format}"`))
      throw new Error('--record would overwrite a file that is not a recording. Name another, or delete it.');
    if (target) await access(path, constants.W_OK);
    if (!target || target.isFile()) await access(`${dirname(target ? await realpath(path) : path)}/`, constants.W_OK);
  });
}

/** Undefined for a file that is not there. Any other fault shows when the file is read or written. */
async function statOf(path: string | undefined): Promise<Stats | undefined> {
  return path === undefined ? undefined : stat(path).catch(() => undefined);
}

/**
 * Runs without the keys and credentials that `clean` knows. Nobody is there to ask about what only looks like a secret,
 * so with `guess` the strong guesses go too.
 */
export function toStored(runs: RecordedRun[], clean: Clean, guess: boolean): StoredRun[] {
  const suspects = guess ? findSuspects(runs).filter(({ strong }) => strong) : [];
  return replaceSuspects(runs, suspects).map((run, index) => {
    const places = suspects.flatMap(({ path: [at, part, entry], label }) =>
      at === index ? `${label}, in ${part === 'entries' ? run.entries[Number(entry)]!.span : `the ${part}`}` : [],
    );
    return { packed: clean(packRuns([run])[0]!), replaced: clean([...new Set(places)]) };
  });
}

const mostPlaces = 20;

/** The recording of work that failed or was cut short goes beside an earlier recording, not over it. */
export async function writeRecording(
  path: string,
  about: Omit<Recording, 'runs'>,
  stored: StoredRun[],
  isGood: boolean,
): Promise<void> {
  const target = isGood || !(await statOf(path))?.size ? path : `${path}.failed`;
  // Packed again as one, so that what the runs share is written once.
  const runs = packRuns(stored.flatMap(({ packed }) => unpackRuns([packed])));
  await naming(target, () => replaceFile(target, `${JSON.stringify({ format, version: 1, ...about, runs })}\n`));
  if (target !== path) report(`${path} is left as it was. This recording is in ${target}.`);
  const places = [...new Set(stored.flatMap(({ replaced }) => replaced))];
  if (places.length === 0) return;
  report('These looked like secrets, and are [redacted] in the recording. To keep them, pass --keep-secrets.');
  for (const place of places.slice(0, mostPlaces)) report(`  ${place}`);
  if (places.length > mostPlaces) report(`  and ${places.length - mostPlaces} more`);
}
