import { problemTexts } from '../errors.ts';
import { findCycle } from '../graph.ts';
import type { PlanEdge, PlanNode } from '../plan.ts';
import type { Edge } from '../types.ts';
import type { Inspection } from './find.ts';

const at = ['edges'];

/** Returns whether the graph is acyclic. */
export function checkEdges(inspection: Inspection): boolean {
  const { plan, report } = inspection;
  const cycle = findCycle(plan.nodes, plan.order, ({ before }) => before);
  if (cycle) report(cycle[0], { at, failure: problemTexts.cycle({ nodes: describeCycle(cycle) }), warning: false });
  for (const planNode of plan.nodes) {
    if (planNode.kind?.inert && planNode.incoming.length + planNode.outgoing.length > 0) {
      report(planNode, { at, failure: problemTexts.inertEdge(), warning: false });
    }
    checkPorts(planNode, inspection);
  }
  checkJoins(inspection);
  checkKeys(inspection);
  return !cycle;
}

export function describeCycle(cycle: readonly PlanNode[]): string {
  const names = cycle.map(({ node }) => node.name);
  return (names.length > 12 ? [...names.slice(0, 10), '…', names[0]] : names).join(' → ');
}

function checkPorts(planNode: PlanNode, { report }: Inspection): void {
  const { kind, config, node, outgoing } = planNode;
  if (!kind) return;
  const ports = kind.branching?.ports(config);
  for (const edge of outgoing) {
    const { port } = edge;
    const to = edge.to.node.name;
    if (port === 'error') {
      if (node.onError === 'continueErrorOutput') continue;
      report(planNode, { at: ['onError'], failure: problemTexts.idleErrorPort({ to }), warning: true });
    } else if (port === undefined) {
      if (ports) report(planNode, { at, failure: problemTexts.needsPort({ to, ports: ports.join(', ') }) });
    } else if (!ports?.includes(port)) report(planNode, { at, failure: problemTexts.noPort({ to, port }) });
  }
}

/** A misspelt `port` would make an error edge an ordinary one, so that blocks the run. */
function checkKeys({ plan, report }: Inspection): void {
  for (const edge of plan.flow.edges) {
    for (const key in edge) {
      if (key === 'from' || key === 'to' || key === 'port') continue;
      const failure = problemTexts.unknownEdgeKey({ key, to: plan.node(edge.to).node.name });
      const isPort = edge.port === undefined && edge[key as keyof Edge] === 'error';
      report(plan.node(edge.from), { at, failure, ...(!isPort && { warning: true }) });
    }
  }
}

/** A node behind a branch is usually meant to run only on that branch, which an unconditional edge undoes. */
function checkJoins({ plan, gateOf, report }: Inspection): void {
  const isCertain = ({ from, port }: PlanEdge): boolean =>
    port === undefined && gateOf(from) === '' && from.node.onError !== 'continueErrorOutput';
  for (const planNode of plan.order) {
    const { incoming, node } = planNode;
    const certain = incoming.find(isCertain);
    const branch = certain && node.join !== 'all' && incoming.find(({ port }) => port !== undefined);
    if (!branch) continue;
    const failure = problemTexts.alwaysRuns({ branch: branch.from.node.name, other: certain.from.node.name });
    report(planNode, { at: ['join'], failure, warning: true });
  }
}
