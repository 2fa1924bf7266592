import type { Stats } from 'node:fs';
import { access, constants, readFile, realpath, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { replaceFile } from '../adapters/store/replace-file.ts';
import { takeContents } from '../core/files/carry.ts';
import { tryParseJson } from '../core/json.ts';
import {
  formatRecording,
  parseRecording,
  recordingFormat,
  type Recording,
  type RedactedRun,
} from '../runtime/recording/file.ts';
import { commandFiles } from './attachments.ts';
import { withPathInErrors } from './files.ts';
import { report } from './terminal.ts';

export function readRecording(path: string): Promise<Recording> {
  return withPathInErrors(path, async () => {
    const recording = parseRecording(tryParseJson(new TextDecoder().decode(await readFile(path))));
    await takeContents(commandFiles, recording);
    return recording;
  });
}

const outputs = {
  record: { sort: 'a recording', mark: `"${recordingFormat}"` },
  junit: { sort: 'a JUnit report', mark: '<testsuite' },
};

/** Before the run, so that a bad path costs no tokens and a mistyped one overwrites only a file of the same sort. */
export function checkOutputPath(
  flag: keyof typeof outputs,
  path: string,
  inputPaths: (string | undefined)[],
): Promise<void> {
  const { sort, mark } = outputs[flag];
  return withPathInErrors(path, async () => {
    const [target, ...inputs] = await Promise.all([path, ...inputPaths].map(statOf));
    if (target && inputs.some((input) => input?.dev === target.dev && input.ino === target.ino))
      throw new Error(`--${flag} would overwrite a file that this run reads. Name another.`);
    if (target?.isDirectory()) throw new Error('This is a folder, not a file.');
    if (target?.isFile() && target.size > 0 && !(await readFile(path)).includes(mark))
      throw new Error(`--${flag} would overwrite a file that is not ${sort}. Name another, or delete it.`);
    if (target) await access(path, constants.W_OK);
    if (!target || target.isFile()) await access(`${dirname(target ? await realpath(path) : path)}/`, constants.W_OK);
  });
}

/** Undefined for a file that is not there. Any other fault shows when the file is read or written. */
async function statOf(path: string | undefined): Promise<Stats | undefined> {
  return path === undefined ? undefined : stat(path).catch(() => undefined);
}

const mostPlaces = 20;

/** The recording of work that failed or was cut short goes beside an earlier recording, not over it. */
export async function writeRecording(
  path: string,
  about: Omit<Recording, 'runs'>,
  runs: RedactedRun[],
  isGood: boolean,
): Promise<void> {
  const target = isGood || !(await statOf(path))?.size ? path : `${path}.failed`;
  const { text, replaced: places } = await formatRecording(about, runs, commandFiles);
  await withPathInErrors(target, () => replaceFile(target, `${text}\n`));
  if (target !== path) report(`${path} is left as it was. This recording is in ${target}.`);
  if (places.length === 0) return;
  report('These looked like secrets, and are [redacted] in the recording. To keep them, pass --keep-secrets.');
  for (const place of places.slice(0, mostPlaces)) report(`  ${place}`);
  if (places.length > mostPlaces) report(`  and ${places.length - mostPlaces} more`);
}
