import type { Plan, PlanEdge, PlanNode } from '../plan.ts';
import { portsOf } from './ports.ts';

/** When something runs: always, when a node takes a port, or (with no port) just when that node runs. */
export type Guard = 'always' | { node: PlanNode; port?: string | null };

/** Works out, without running a flow, which of its steps and edges are sure to be live together: they share a guard. */
export class Guards {
  private readonly ofNodes = new Map<PlanNode, Guard>();
  private readonly ofPorts = new Map<PlanNode, Map<string | undefined, Guard>>();

  constructor(plan: Plan) {
    for (const node of plan.order) {
      const guard = this.ofEdges(node.incoming, node.node.join) ?? { node };
      const ports = portsOf(node);
      this.ofNodes.set(node, guard);
      this.ofPorts.set(
        node,
        new Map(ports.map((port) => [port, ports.length === 1 ? guard : { node, port: port ?? null }])),
      );
    }
  }

  ofNode(node: PlanNode): Guard | undefined {
    return this.ofNodes.get(node);
  }

  /** The guard of a node with these incoming edges, if it is one that something else has too. */
  ofEdges(edges: readonly Pick<PlanEdge, 'from' | 'port'>[], join: 'any' | 'all' = 'any'): Guard | undefined {
    const guards = new Set(edges.map(({ from, port }) => this.ofPorts.get(from)?.get(port)));
    if (join === 'all') guards.delete('always');
    else this.rejoin(guards);
    if (guards.size === 0 || guards.has('always')) return 'always';
    return guards.size === 1 ? [...guards][0] : undefined;
  }

  /** Any of all the ports of a node is as good as the node itself. */
  private rejoin(guards: Set<Guard | undefined>): void {
    for (const guard of guards) {
      if (typeof guard !== 'object' || guard.port === undefined) continue;
      const siblings = [...this.ofPorts.get(guard.node)!.values()];
      if (!siblings.every((sibling) => guards.has(sibling))) continue;
      for (const sibling of siblings) guards.delete(sibling);
      guards.add(this.ofNodes.get(guard.node));
    }
  }
}
