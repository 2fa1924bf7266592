import { FlowError } from '../../core/failure.ts';
import { restoreFile } from '../../core/flow/restore.ts';
import { errors } from './errors.ts';
import type { RunData } from './run-data.ts';
import { parseRun } from './stored-run.ts';

// One run as a file of its own, which a server gives its owner and the editor opens: a line that names it, then the
// run as history stores it.

const opening = '{"format":"tabloom-run",';

/** `stored` is the text that `serializeRun` gives. */
export function runFileText(id: string, stored: string): string {
  return `${opening}"version":1,"id":${JSON.stringify(id)}}\n${stored}`;
}

export async function isRunFile(blob: Blob): Promise<boolean> {
  return (await blob.slice(0, opening.length).text()) === opening;
}

export function parseRunFile(text: string): RunData {
  try {
    const end = text.indexOf('\n');
    const { version, id } = JSON.parse(text.slice(0, end)) as { version: unknown; id: unknown };
    if (version !== 1 || typeof id !== 'string') throw new FlowError(errors.damagedFile());
    const run = parseRun(id, text.slice(end + 1).trimEnd());
    return { ...run, file: restoreFile(run.file) };
  } catch (error) {
    throw error instanceof FlowError ? error : new FlowError(errors.damagedFile());
  }
}
