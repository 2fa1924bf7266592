import * as z from 'zod/mini';
import { errors as hostErrors } from '../../adapters/host/errors.ts';
import { sameButRedacted } from '../../adapters/secrets/records.ts';
import { findSuspects, replaceSuspects } from '../../adapters/secrets/suspects.ts';
import type { Host } from '../../core/engine/host.ts';
import type { RunOptions } from '../../core/engine/run.ts';
import { FlowError } from '../../core/failure.ts';
import { withContents } from '../../core/files/carry.ts';
import type { FileStore, FileTable } from '../../core/files/file.ts';
import { Program } from '../../core/flow/program.ts';
import { mapNodes } from '../../core/flow/restore.ts';
import { describeIssue } from '../../core/flow/shape.ts';
import { canonical, isObject } from '../../core/json.ts';
import { withResources } from '../../nodes/resources.ts';
import type { Entry, Start } from './entry.ts';
import { errors } from './errors.ts';
import { packedRun, packRuns, unpackRuns, type PackedEntry } from './pack.ts';
import { Recorder } from './recorder.ts';
import { replaying } from './replay.ts';
import type { Clean } from './tape.ts';

// A recording as a JSON file of its own, which the command and the library write and replay.

export const recordingFormat = 'tabloom-recording';

const recordingFile = z.object({
  version: z.literal(1),
  model: z.optional(z.string()),
  rows: z.optional(z.boolean()),
  runs: z.array(packedRun),
  contents: z.optional(z.record(z.string(), z.string())),
});

export type RecordedRun = Pick<Start, 'inputs' | 'defaults' | 'region' | 'message' | 'files'> & { entries: Entry[] };

export interface Recording {
  /** The model that answered for every node, in place of their own. */
  model?: string;
  /** The runs are the rows of a table, not the turns of a conversation. */
  rows?: boolean;
  runs: RecordedRun[];
  contents?: FileTable;
}

/** A run without its secrets, in the form that a file holds. */
export interface RedactedRun {
  packed: Omit<RecordedRun, 'entries'> & { entries: PackedEntry[] };
  /** The places where something that looked like a secret was replaced. */
  replaced: string[];
}

export function parseRecording(data: unknown): Recording {
  if (!isObject(data) || data.format !== recordingFormat) throw new FlowError(hostErrors.notARecording());
  const { data: file, error } = recordingFile.safeParse(data);
  if (error) throw new FlowError(errors.damaged({ cause: describeIssue(error.issues[0]!, data) }));
  return { ...file, runs: unpackRuns(file.runs) };
}

/**
 * Removes the keys and credentials that `clean` knows. Nobody is there to ask about what only looks like a secret, so
 * the strong guesses go too, unless `keepSecrets` is set.
 */
export function redactRuns(runs: RecordedRun[], clean: Clean, keepSecrets = false): RedactedRun[] {
  const suspects = keepSecrets ? [] : findSuspects(runs).filter(({ strong }) => strong);
  return replaceSuspects(runs, suspects).map((run, index) => {
    const places = suspects.flatMap(({ path: [at, part, entry], label }) =>
      at === index
        ? `${label || 'A key or login'}, in ${part === 'entries' ? run.entries[Number(entry)]?.span : `the ${part}`}`
        : [],
    );
    return { packed: clean(packRuns([run])[0]!), replaced: clean([...new Set(places)]) };
  });
}

/** The file's JSON text, and each place where it lost what looked like a secret. */
export async function formatRecording(
  about: Omit<Recording, 'runs'>,
  redacted: RedactedRun[],
  files: FileStore,
): Promise<{ text: string; replaced: string[] }> {
  // Packed again as one, so that what the runs share is written once.
  const runs = packRuns(redacted.flatMap(({ packed }) => unpackRuns([packed])));
  return {
    text: JSON.stringify(await withContents(files, { format: recordingFormat, version: 1, ...about, runs })),
    replaced: [...new Set(redacted.flatMap(({ replaced }) => replaced))],
  };
}

/** The same flows with one model in every node, so that a recording holds the model that was really asked. */
export function withModel(program: Program, model: string | undefined): Program {
  if (!model) return program;
  const file = mapNodes(program.file, (node) => withResources(node, { model }));
  return new Program(file, program.kinds);
}

/** Gives the Host for the turn or row with that start and index, and in a replay the rest of what it began with. */
export type SetupFor = (start: Start, index: number) => Pick<RunOptions, 'host' | 'defaults' | 'region'>;

/** Each run gets the recorded run that started alike, so rows may come in another order. */
export function replaySetups({ runs }: Recording, host: Host, clean: Clean): SetupFor {
  const startOf = ({ inputs = {}, message, files }: Start): Start => clean({ inputs, message, files });
  const byStart = new Map<string, RecordedRun[]>();
  for (const run of runs.toReversed()) {
    const key = canonical(startOf(run));
    if (!byStart.get(key)?.push(run)) byStart.set(key, [run]);
  }

  function take(wanted: Start): RecordedRun | undefined {
    const exact = byStart.get(canonical(wanted));
    if (exact) return exact.pop();
    for (const alike of byStart.values())
      if (alike[0] && sameButRedacted(startOf(alike[0]), wanted)) return alike.pop();
    return undefined;
  }

  return (start, index) => {
    // With no run that started alike, the one at the same index can at least tell how the requests differ.
    const { entries = [], defaults, region } = take(startOf(start)) ?? runs[index] ?? {};
    return { host: new Recorder(host, replaying(entries, host, clean)).host, defaults, region };
  };
}
