import * as z from 'zod/mini';
import { FlowError } from '../../core/failure.ts';
import type { FileTable } from '../../core/files/file.ts';
import { restoreFile } from '../../core/flow/restore.ts';
import { errors } from './errors.ts';
import type { RunData } from './run-data.ts';
import { parseRun } from './stored-run.ts';

// One run as a file of its own, which a server gives its owner and the editor opens: a line that names it, then the
// run as history stores it.

const opening = '{"format":"tabloom-run",';
const head = z.object({ version: z.literal(1), id: z.string(), files: z.record(z.string(), z.string()) });

/** `stored` is the text that `serializeRun` gives, and `files` has the bytes of the files in it. */
export function runFileText(id: string, stored: string, files: FileTable = {}): string {
  return `${opening}"version":1,"id":${JSON.stringify(id)},"files":${JSON.stringify(files)}}\n${stored}`;
}

export async function isRunFile(blob: Blob): Promise<boolean> {
  return (await blob.slice(0, opening.length).text()) === opening;
}

export function parseRunFile(text: string): RunData & { files: FileTable } {
  try {
    const end = text.indexOf('\n');
    const { id, files } = head.parse(JSON.parse(text.slice(0, end)));
    const run = parseRun(id, text.slice(end + 1).trimEnd());
    return { ...run, file: restoreFile(run.file), files };
  } catch (error) {
    throw error instanceof FlowError ? error : new FlowError(errors.damagedFile());
  }
}
