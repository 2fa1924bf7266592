import { join } from 'node:path';
import { parseFlowText } from '../adapters/flow-file/read.ts';
import { lineFinder, partsOf, placeRefusal } from '../adapters/flow-file/yaml/lines.ts';
import { errors } from '../adapters/folder/errors.ts';
import { isFlowPath } from '../adapters/folder/folder.ts';
import { openFlowFile, readText, rootOf, type OpenedFile } from '../adapters/folder/open-file.ts';
import { assertKnowledgeBundled } from '../adapters/host/needs.ts';
import { syntaxFindings } from '../adapters/sandbox/syntax.ts';
import { cached } from '../core/cached.ts';
import { FlowError, toFailure, type Failure } from '../core/failure.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { Problem } from '../core/flow/problems/find.ts';
import { ProblemsError, Program } from '../core/flow/program.ts';
import { describePlace } from '../core/references/target.ts';
import { kinds } from '../nodes/kinds.ts';
import { isFolder } from './files.ts';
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

/** The faults that would not stop a run. Their code loads only for `check`, since every run comes through this file. */
async function remarksOnContents(program: Program, { sources }: OpenedFile): Promise<Remark[]> {
  const { evaluationFaults, secretWarnings } = await import('./check-contents.ts');
  const remarks = [...sources].flatMap(([flow, { path: file, text, index }]) => {
    const faults = [...(flow === program.main.flow ? evaluationFaults(program) : []), ...secretWarnings(flow)];
    if (faults.length === 0) return [];
    const lineAt = lineFinder(text);
    return faults.map(({ at, warning, failure: { code, message } }): Remark => {
      const line = lineAt(['flows', index, ...at]);
      return { severity: warning ? 'warning' : 'error', file, line, code, message, flow: flow.id };
    });
  });
  // A key may be all over a recording that has a file of its own, for which one line stands.
  return distinct(remarks);
}

const distinct = (remarks: Remark[]): Remark[] => [
  ...new Map(remarks.map((remark) => [JSON.stringify(remark), remark])).values(),
];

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
    const program = new Program(opened.file, kinds, syntaxFindings);
    return [
      ...notes.map((note) => Object.assign(note, { severity: 'warning' })),
      ...remarksOn(program, opened),
      ...(await remarksOnContents(program, opened)),
    ];
  } catch (error) {
    return placeRefusal(error, text, data).flatMap(({ line, failure }) => refusals(failure, path, path, line));
  }
}

/** Of every flow and version in a folder, and of what a linked page would refuse there. */
async function remarksIn(root: string): Promise<Remark[]> {
  const [{ FolderReader }, { openFolder }] = await Promise.all([
    import('../adapters/folder/reader.ts'),
    import('../adapters/folder/node.ts'),
  ]);
  const reader = new FolderReader(openFolder(root));
  await reader.refresh();
  const entries = await reader.entries(Object.keys(reader.listing).filter(isFlowPath).sort());
  if (entries.length === 0) throw new FlowError(errors.noFlows());
  const remarks: Remark[] = [];
  const firstPaths = new Map<string, string>();
  for (const entry of entries) {
    const path = join(root, entry.path);
    if ('failure' in entry) {
      remarks.push(...refusals(entry.failure, path));
      continue;
    }
    const { id, published, version = 1 } = entry.flow;
    const other = cached(firstPaths, `${published ? version : 0} ${id}`, () => entry.path);
    if (other !== entry.path) {
      const line = lineFinder(reader.textOf(entry.path) ?? '')(['flows', 0, 'id']);
      remarks.push(...refusals(errors.sameId({ other, id }), path, path, line));
    }
    // A folder never holds knowledge bases, so nothing in it could be mended to make that problem go away.
    for (const remark of await remarksAt(path))
      remarks.push(remark.code === 'host.noKnowledge' ? { ...remark, severity: 'warning' } : remark);
  }
  // A subflow's problems are found again with each of its callers.
  return distinct(remarks);
}

const remarksFor = (path: string): Promise<Remark[]> =>
  (isFolder(path) ? remarksIn : remarksAt)(path).catch((error: unknown) => refusals(toFailure(error), path));

const lineOf = ({ severity, file, line, node, message }: Remark): string =>
  `${severity === 'warning' ? 'Warning: ' : ''}${file}:${line}: ${node ? `${node}: ` : ''}${message}`;

export async function checkFolder(root: string): Promise<number> {
  const remarks = await remarksFor(root);
  for (const remark of remarks) report(lineOf(remark));
  if (remarks.some(({ severity }) => severity === 'error')) return exitCodes.refused;
  print(`${root}: ${remarks.length > 0 ? 'only warnings' : 'no problems'}`);
  return exitCodes.succeeded;
}

/** For a flow that can run. Prints what else is wrong in its file, and gives it. */
export async function reportContents(program: Program, opened: OpenedFile): Promise<Remark[]> {
  const remarks = await remarksOnContents(program, opened);
  for (const remark of remarks) report(lineOf(remark));
  return remarks;
}

/** Prints a flow's warnings, and throws with its problems, each after its file and line. */
export function reportWithLines(program: Program, opened: OpenedFile, isLive: boolean): void {
  const problems: string[] = [];
  for (const remark of remarksOn(program, opened, isLive)) {
    if (remark.severity === 'warning') report(lineOf(remark));
    else problems.push(lineOf(remark));
  }
  if (problems.length > 0) throw new Error(['The flow cannot run.', ...problems].join('\n'));
}

/** `check --json`: one line, whatever is wrong with the file. */
export async function checkAsJson(path: string): Promise<number> {
  const problems = await remarksFor(path);
  const ok = problems.every(({ severity }) => severity === 'warning');
  print(JSON.stringify({ ok, problems }));
  return ok ? exitCodes.succeeded : exitCodes.refused;
}
