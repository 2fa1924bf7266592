import { declaredPorts } from '../core/flow/edits/ports.ts';
import { prepareNode } from '../core/flow/prepare.ts';
import type { Flow, FlowNode } from '../core/flow/types.ts';
import { kinds } from '../nodes/kinds.ts';
import { planNodeOf } from './analysis.ts';
import { currentFlow, edit } from './document.ts';

/** Replaces a node of the open flow. The edges from a port that it loses go too, in the same undo step. */
export function commitNode(node: FlowNode, burst?: string): void {
  const before = planNodeOf(node.id);
  if (!before) return;
  const kept = declaredPorts({ ...prepareNode(node, kinds), node });
  const lost = declaredPorts(before).filter((port) => !kept.includes(port));
  const { nodes, edges } = currentFlow();
  edit(
    (flow) => {
      flow.nodes = nodes.with(before.index, node);
      if (before.outgoing.some(({ port }) => lost.includes(port)))
        flow.edges = edges.filter(({ from, port }) => from !== node.id || !lost.includes(port));
    },
    burst && `${node.id} ${burst}`,
  );
}

/** Takes over a flow that has the open one's nodes in the same order. One that differs in nothing makes no undo step. */
export function commitFlow({ nodes, edges, tests, evaluation }: Flow, burst: string): void {
  const before = currentFlow();
  edit((flow) => {
    if (nodes.some((node, index) => node !== before.nodes[index])) flow.nodes = nodes;
    if (edges !== before.edges) flow.edges = edges;
    if (tests !== before.tests) flow.tests = tests;
    if (evaluation !== before.evaluation) flow.evaluation = evaluation;
  }, burst);
}
