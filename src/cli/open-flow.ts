import { isYaml } from '../adapters/flow-file/read.ts';
import { openFlowFile, readText, type OpenedFile } from '../adapters/folder/open-file.ts';
import { assertKnowledgeBundled } from '../adapters/host/needs.ts';
import type { OuterCheck } from '../core/flow/problems/find.ts';
import { Program } from '../core/flow/program.ts';
import { kinds } from '../nodes/kinds.ts';
import { withPathInErrors } from './files.ts';
import { exitCodes } from './options.ts';
import { report, print } from './terminal.ts';

/** Reads and compiles a flow file. Prints its warnings, and throws with its problems. A replay is not `isLive`. */
export async function openFlow(path: string, isLive: boolean): Promise<Program> {
  return (await compileFile(path, isLive)).program;
}

function compileFile(path: string, isLive: boolean): Promise<{ program: Program; opened: OpenedFile }> {
  return withPathInErrors(path, async () => {
    const text = await readText(path);
    const opened = await openFlowFile(path, text);
    const { file, notes } = opened;
    // The JavaScript parser takes longer to load than many a flow takes to run.
    let syntax: OuterCheck | undefined;
    const program = new Program(file, kinds, (node) => syntax?.(node) ?? []);
    const nodes = program.reachablePlans().flatMap((plan) => plan.nodes);
    if (nodes.some(({ kind, expressions }) => kind?.scripts !== undefined || expressions.length > 0))
      syntax = (await import('../adapters/sandbox/syntax.ts')).syntaxFindings;
    if (isYaml(text)) (await import('./check.ts')).reportWithLines(program, opened, isLive);
    else for (const { message } of [...notes, ...program.warnings]) report(`Warning: ${message}`);
    program.assertRunnable();
    if (isLive) assertKnowledgeBundled(program);
    return { program, opened };
  });
}

export async function check(path: string): Promise<number> {
  const { program, opened } = await compileFile(path, true);
  const remarks = await (await import('./check.ts')).reportContents(program, opened);
  if (remarks.some(({ severity }) => severity === 'error')) return exitCodes.refused;
  const length = program.warnings.length + remarks.length;
  print(length > 0 ? `${path}: can run, with ${length} warning${length > 1 ? 's' : ''}` : `${path}: no problems`);
  return exitCodes.succeeded;
}
