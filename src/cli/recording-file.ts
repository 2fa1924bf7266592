import { appendFile, readFile, stat, writeFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import type { Entry, Start } from '../adapters/recording/entry.ts';
import { errors } from '../adapters/recording/errors.ts';
import { packedRun, packRuns, unpackRuns } from '../adapters/recording/pack.ts';
import type { Clean } from '../adapters/recording/tape.ts';
import { describeIssue } from '../core/flow/shape.ts';
import { isObject, tryParseJson } from '../core/json.ts';
import { naming } from './open-flow.ts';

const format = 'tabloom-recording';

const recordingFile = z.object({
  version: z.literal(1),
  model: z.optional(z.string()),
  rows: z.optional(z.boolean()),
  runs: z.array(packedRun),
});

export type RecordedRun = Omit<Start, 'conversation'> & { entries: Entry[] };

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

/** Before the run, so that a bad path costs no tokens and a slip of the hand overwrites no flow or table. */
export function checkRecordingPath(path: string, inputPaths: (string | undefined)[]): Promise<void> {
  return naming(path, async () => {
    await appendFile(path, '');
    const [target, ...inputs] = await Promise.all([path, ...inputPaths].flatMap((each) => (each ? stat(each) : [])));
    if (inputs.some(({ dev, ino }) => dev === target!.dev && ino === target!.ino))
      throw new Error('--record would overwrite a file that this run reads. Name another.');
  });
}

export function writeRecording(path: string, { runs, ...rest }: Recording, clean: Clean): Promise<void> {
  const file = { format, version: 1, ...rest, runs: clean(packRuns(runs)) };
  return naming(path, () => writeFile(path, `${JSON.stringify(file)}\n`));
}
