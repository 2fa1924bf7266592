import { cached } from '../../core/cached.ts';
import { FlowError } from '../../core/failure.ts';
import type { PlanNode } from '../../core/flow/plan.ts';
import { type Program, ProblemsError } from '../../core/flow/program.ts';
import { resourcesOf } from '../../core/flow/resources.ts';
import type { JsonObject } from '../../core/json.ts';
import { setsTimer } from '../sandbox/protocol.ts';
import { errors as stdioErrors } from '../stdio/errors.ts';
import { isRemote } from '../stdio/remote.ts';
import { errors as storeErrors } from '../store/errors.ts';
import { errors } from './errors.ts';

const scriptsOf = ({ kind, config }: PlanNode): { code: string }[] => kind?.scripts?.(config) ?? [];

function variableName(name: string): string {
  return name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '_');
}

/** Where the command looks for a credential: `shop-api` is in TABLOOM_CREDENTIAL_SHOP_API. */
export function credentialVariable(name: string): string {
  return `TABLOOM_CREDENTIAL_${variableName(name)}`;
}

/** What the command's variables for a connection start with. They end in _BASE_URL, _API_KEY and _MODEL. */
export function connectionVariable(name: string): string {
  return `TABLOOM_CONNECTION_${variableName(name)}`;
}

/** The nodes that a run can reach, in its subflows too. */
export function activeNodes(program: Program): PlanNode[] {
  return program.reachablePlans().flatMap(({ nodes }) => nodes.filter(({ active }) => active));
}

const needyByProgram = new WeakMap<Program, readonly PlanNode[]>();

/** Those that need a person or something outside the flow. Every run asks, so the flow is searched only once. */
export function needyNodes(program: Program): readonly PlanNode[] {
  return cached(needyByProgram, program, () =>
    activeNodes(program).filter(({ kind }) => kind?.asks || kind?.mayAsk || kind?.resources),
  );
}

/** The nodes that may put a question to a person. */
export function askingNodes(program: Program): PlanNode[] {
  return needyNodes(program).filter(({ kind }) => kind?.asks);
}

/** Whether a run may come to wait for an answer, to a node's own question or to a server's. */
export function mayWaitForAnswer(program: Program): boolean {
  return needyNodes(program).some(({ kind }) => kind?.asks || kind?.mayAsk);
}

/** How many sandbox workers a run is likely to want: one for any code, or one for each branch whose scripts wait. */
export function workersWanted(program: Program): number {
  const coded = activeNodes(program).filter((node) => node.expressions.length > 0 || scriptsOf(node).length > 0);
  const waiting = new Set(coded.filter((node) => scriptsOf(node).some(({ code }) => setsTimer.test(code))));
  const branches = [...waiting].filter(({ before }) => !before.some((earlier) => waiting.has(earlier)));
  return Math.max(branches.length, Math.min(coded.length, 1));
}

/** The connections that these nodes name, each once. */
export function connectionsOf(nodes: readonly PlanNode[]): string[] {
  return [...new Set(nodes.flatMap((node) => resourcesOf(node).connection || []))];
}

/** For a run that has no store: refuses it before anything is spent, if one of its nodes would ask for one. */
export function assertNeedsNoStore(program: Program): void {
  for (const planNode of needyNodes(program)) {
    const { stateScope: scope = 'conversation' } = resourcesOf(planNode);
    if (scope !== 'conversation') throw new FlowError(storeErrors.missing({ node: planNode.node.name, scope }));
  }
}

/** Refuses, before anything is spent, a flow that names a local MCP server that is not among these. */
export function assertServersKnown(program: Program, servers: JsonObject = {}): void {
  for (const planNode of needyNodes(program)) {
    const { localServer: name } = resourcesOf(planNode);
    if (name && !Object.hasOwn(servers, name))
      throw new FlowError(stdioErrors.unknown({ name, known: Object.keys(servers).join(', ') || '–' }));
    if (name && isRemote(servers[name])) throw new FlowError(stdioErrors.remote({ name }));
  }
}

/** Outside the page, a flow has no knowledge bases but those in its file. */
export function assertKnowledgeBundled(program: Program): void {
  const bundled = new Set(program.file.knowledge?.map(({ id }) => id));
  const problems = program.reachablePlans().flatMap(({ flow, nodes }) =>
    nodes.flatMap(({ node, active, kind, config }) => {
      const key = kind?.resources?.knowledgeBase;
      const { knowledgeBase: id = '' } = resourcesOf({ kind, config });
      if (!active || !key || bundled.has(id)) return [];
      const failure = errors.noKnowledge({ node: node.name, id });
      return { failure, at: ['config', key], flowId: flow.id, nodeId: node.id };
    }),
  );
  if (problems.length > 0) throw new ProblemsError(problems);
}
