import { createStore } from 'zustand/vanilla';
import type { PlanNode } from '../core/flow/plan.ts';
import { Plans } from '../core/flow/plans.ts';
import type { findProblems, OuterCheck, Problem } from '../core/flow/problems/find.ts';
import { fileVersion } from '../core/flow/schema.ts';
import type { Flow, FlowNode } from '../core/flow/types.ts';
import { sameJson } from '../core/json.ts';
import { kinds } from '../nodes/kinds.ts';
import { mayChangeData, subflowsOf } from '../nodes/resources.ts';
import { versions, withCurrentName } from '../storage/versions.ts';
import { bundleFlow } from './bundle.ts';
import { documentStore } from './document.ts';

interface Analysis {
  /** The open flow, compiled. `program.main` has its graph. */
  program: Plans;
  problems: Problem[];
  /** A node's list keeps its identity while its problems stay the same, so that its card does not render. */
  problemsByNode: ReadonlyMap<string, Problem[]>;
}

const none: Problem[] = [];
const blank: Flow = { id: '', name: '', nodes: [], edges: [] };

/** In a larger flow, or beside a longer script, problems are found once typing pauses. Until then the earlier ones stand. */
const promptNodes = 200;
const promptScriptChars = 10_000;
const pauseMs = 120;
/** The first screen does without the checks. */
const firstScreenMs = 300;

let find: typeof findProblems | undefined;
let outerCheck: OuterCheck | undefined;

function compile(flow: Flow, subflows: Flow[]): Plans {
  return new Plans({ format: 'tabloom', version: fileVersion, flows: [flow, ...subflows] }, kinds);
}

function analyse(program: Plans, earlier?: Analysis): Analysis {
  const problems = find?.(program.main, program.findPlan, outerCheck) ?? none;
  const problemsByNode = new Map<string, Problem[]>();
  for (const problem of problems) {
    const list = problemsByNode.get(problem.nodeId) ?? [];
    list.push(problem);
    problemsByNode.set(problem.nodeId, list);
  }
  for (const [id, list] of problemsByNode) {
    const before = earlier?.problemsByNode.get(id);
    if (before && sameJson(before, list)) problemsByNode.set(id, before);
  }
  return { program, problems, problemsByNode };
}

/** What follows from the open flow. Its program is brought up to date with every edit, before anything renders. */
export const analysisStore = createStore<Analysis>(() => analyse(compile(blank, [])));

export function currentProgram(): Plans {
  return analysisStore.getState().program;
}

export function planNodeOf(id: string): PlanNode | undefined {
  return currentProgram().main.byId.get(id);
}

/** A node that is known to be in the open flow. */
export function openNode(id: string): PlanNode {
  return currentProgram().main.node(id);
}

/** Whether running this node, in the open flow, may change something outside it. */
export function changesData(node: Pick<FlowNode, 'kind' | 'config'>): boolean {
  return mayChangeData(node, currentProgram().findPlan);
}

let subflows: Flow[] = [];
let wanted = '[]';
let loads = 0;
let pause: ReturnType<typeof setTimeout> | undefined;
let overdue: (() => void) | undefined;
let wantsChecks = false;

function settle(): void {
  clearTimeout(pause);
  const work = overdue;
  overdue = undefined;
  work?.();
}

/**
 * With the problems of the flow as it is now, even if typing has not paused. The caller brings the checks, which may
 * not have loaded here yet.
 */
export function settledAnalysis(checks: typeof findProblems): Analysis {
  if (!find) {
    find = checks;
    update();
  }
  settle();
  return analysisStore.getState();
}

function update(): void {
  const program = compile(documentStore.getState().flow ?? blank, subflows);
  const earlier = analysisStore.getState();
  const { flow, nodes, byId } = program.main;
  const scripts = nodes.flatMap(({ kind, config }) => kind?.scripts?.(config) ?? []);
  const longest = scripts.reduce((most, { code }) => Math.max(most, code.length), 0);
  overdue = () => analysisStore.setState(analyse(program, earlier));
  clearTimeout(pause);
  if (nodes.length <= promptNodes && longest <= promptScriptChars) return settle();
  const stand = earlier.problems.every(({ flowId, nodeId }) => flowId === flow.id && byId.has(nodeId));
  analysisStore.setState(stand ? { program } : { program, problems: none, problemsByNode: new Map() });
  // Parsing a megabyte takes long enough to be felt, so that waits for a second's pause.
  pause = setTimeout(settle, pauseMs + longest / 1000);
}

async function loadChecks(): Promise<void> {
  settledAnalysis((await import('../core/flow/problems/find.ts')).findProblems);
  const { followOuterCheck } = await import('./outer-check.ts');
  followOuterCheck((check) => {
    outerCheck = check;
    update();
  });
}

async function loadSubflows(): Promise<void> {
  const load = ++loads;
  const { flows } = await bundleFlow(documentStore.getState().flow ?? blank);
  const named = await Promise.all(flows.slice(1).map(withCurrentName));
  if (load !== loads) return;
  subflows = named;
  update();
}

documentStore.subscribe(({ flow = blank }, earlier) => {
  if (flow === earlier.flow) return;
  update();
  const needed = JSON.stringify(subflowsOf(flow));
  if (needed !== wanted) void loadSubflows();
  wanted = needed;
  if (wantsChecks) return;
  wantsChecks = true;
  // If it cannot load, the next edit tries again. A run checks for itself.
  setTimeout(() => void loadChecks().catch(() => (wantsChecks = false)), firstScreenMs);
});
versions.watch(() => void loadSubflows());
