import { readFile, stat } from 'node:fs/promises';
import { checkFileSize, readFlowFile } from '../adapters/flow-file/read.ts';
import { assertKnowledgeBundled } from '../adapters/host/needs.ts';
import { syntaxFindings } from '../adapters/sandbox/syntax.ts';
import { Program } from '../core/flow/program.ts';
import { kinds } from '../nodes/kinds.ts';
import { report } from './terminal.ts';

/** Reads and compiles a flow file. Prints its warnings, and throws with its problems. A replay is not `isLive`. */
export function openFlow(path: string, isLive: boolean): Promise<Program> {
  return naming(path, async () => {
    checkFileSize((await stat(path)).size);
    const { file, notes } = await readFlowFile(new Blob([await readFile(path)]));
    const program = new Program(file, kinds, syntaxFindings);
    for (const { message } of [...notes, ...program.warnings]) report(`Warning: ${message}`);
    program.assertRunnable();
    if (isLive) assertKnowledgeBundled(program);
    return program;
  });
}

const fileFaults: Record<string, string> = {
  ENOENT: 'There is no such file or folder.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'Permission is denied.',
};

/** Puts a file's path in front of whatever goes wrong with it. */
export async function naming<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Error(`${path}: ${fileFaults[code] ?? message}`, { cause: error });
  }
}
