import { readFile, stat } from 'node:fs/promises';
import { checkFileSize, readFlowFile } from '../adapters/flow-file/read.ts';
import { Program } from '../core/flow/program.ts';
import { kinds } from '../nodes/kinds.ts';
import { report } from './terminal.ts';

/** Reads and compiles a flow file. Prints its warnings, and throws with its problems. */
export async function openFlow(path: string): Promise<Program> {
  try {
    checkFileSize((await stat(path)).size);
    const { file, notes } = await readFlowFile(new Blob([await readFile(path)]));
    const program = new Program(file, kinds);
    const warnings = program.describeProblems().filter(({ warning }) => warning);
    for (const { message } of [...notes, ...warnings.map(({ failure }) => failure)]) report(`Warning: ${message}`);
    program.assertRunnable();
    return program;
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`, { cause: error });
  }
}
