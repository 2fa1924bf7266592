import { join } from 'node:path';
import { parseFlowText } from '../adapters/flow-file/read.ts';
import { lineFinder, partsOf, placeRefusal } from '../adapters/flow-file/yaml/lines.ts';
import { openFlowFile, readText, rootOf, type OpenedFile } from '../adapters/folder/open-file.ts';
import { assertKnowledgeBundled } from '../adapters/host/needs.ts';
import { syntaxFindings } from '../adapters/sandbox/syntax.ts';
import { cached } from '../core/cached.ts';
import { toFailure, type Failure } from '../core/failure.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Problem } from '../core/flow/problems/find.ts';
import { ProblemsError, Program } from '../core/flow/program.ts';
import { describePlace } from '../core/references/target.ts';
import { kinds } from '../nodes/kinds.ts';
import { exitCodes } from './options.ts';
import { print, report } from './terminal.ts';

interface Remark {
  severity: 'error' | 'warning';
  file: string;
  line: number;
  code: string;
  message: string;
  flow?: string;
  node?: string;
  /** Within the node, such as `config.template`. */
  path?: string;
}

/** The problems and warnings of a flow that opened, each at its line. */
function remarksOn(program: Program, { sources }: OpenedFile, isLive = true): Remark[] {
  const finders = new Map<string, ReturnType<typeof lineFinder>>();
  const remark = ({ flow }: Plan, { nodeId, at, warning, failure: { code, message } }: Problem): Remark => {
    const { path: file = '', text = '', index = 0 } = sources.get(flow) ?? {};
    const node = flow.nodes.findIndex(({ id }) => id === nodeId);
    const line = cached(finders, file, () => lineFinder(text))(['flows', index, 'nodes', node, ...at]);
    const severity = warning ? 'warning' : 'error';
    return { severity, file, line, code, message, flow: flow.id, node: nodeId, path: describePlace(at) };
  };
  const unbundled = isLive ? knowledgeProblems(program) : [];
  return program.reachablePlans().flatMap((plan) => {
    const problems = [...program.problemsOf(plan), ...unbundled.filter(({ flowId }) => flowId === plan.flow.id)];
    return problems.map((problem) => remark(plan, problem));
  });
}

function knowledgeProblems(program: Program): Problem[] {
  try {
    assertKnowledgeBundled(program);
    return [];
  } catch (error) {
    if (error instanceof ProblemsError) return error.problems;
    throw error;
  }
}

/** A failure may say itself which file and line it is about. */
function refusals(failure: Failure, path: string, file = path, line = 1): Remark[] {
  return partsOf(failure).flatMap(({ code, message, values }): Remark[] => {
    const at = typeof values.line === 'number' ? values.line : line;
    if (code === 'flow-file.atLine') return refusals(values.cause as Failure, path, file, at);
    if (code === 'folder.inFile')
      return refusals(values.cause as Failure, path, join(rootOf(path), values.path as string));
    return [{ severity: 'error', file, line: at, code, message }];
  });
}

async function remarksAt(path: string): Promise<Remark[]> {
  const text = await readText(path);
  const data = await parseFlowText(text);
  try {
    const opened = await openFlowFile(path, text);
    const notes = opened.notes.flatMap((note) => refusals(note, path));
    return [
      ...notes.map((note) => Object.assign(note, { severity: 'warning' })),
      ...remarksOn(new Program(opened.file, kinds, syntaxFindings), opened),
    ];
  } catch (error) {
    return placeRefusal(error, text, data).flatMap(({ line, failure }) => refusals(failure, path, path, line));
  }
}

/** Prints a flow's warnings, and throws with its problems, each after its file and line. */
export function reportWithLines(program: Program, opened: OpenedFile, isLive: boolean): void {
  const problems: string[] = [];
  for (const { severity, file, line, node, message } of remarksOn(program, opened, isLive)) {
    if (severity === 'warning') report(`Warning: ${file}:${line}: ${node}: ${message}`);
    else problems.push(`${file}:${line}: ${node}: ${message}`);
  }
  if (problems.length > 0) throw new Error(['The flow cannot run.', ...problems].join('\n'));
}

/** `check --json`: one line, whatever is wrong with the file. */
export async function checkAsJson(path: string): Promise<number> {
  const problems = await remarksAt(path).catch((error: unknown) => refusals(toFailure(error), path));
  const ok = problems.every(({ severity }) => severity === 'warning');
  print(JSON.stringify({ ok, problems }));
  return ok ? exitCodes.succeeded : exitCodes.refused;
}
