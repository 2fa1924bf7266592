import { reach, sortTopologically } from './graph.ts';
import type { PlanNode } from './plan.ts';
import type { Edge } from './types.ts';

/** An edit that keeps a flow's edges and the order of its nodes, such as typing, keeps its rows too. */
let latest: { edges: readonly Edge[]; ids: string; rows: Int32Array } | undefined;

/** Which nodes' outputs a step may read. */
export class Visibility {
  private readonly nodes: readonly PlanNode[];
  private readonly edges: readonly Edge[];
  private readonly width: number;
  /** For each node, a row with one bit for every node upstream. Built on the first question that needs it. */
  private rows: Int32Array | undefined;

  constructor(nodes: readonly PlanNode[], edges: readonly Edge[]) {
    this.edges = edges;
    this.nodes = nodes;
    this.width = (nodes.length + 31) >> 5;
  }

  /** A step sees what is upstream, and the tools of the agents there. */
  sees(step: PlanNode, source: PlanNode): boolean {
    if (this.isUpstream(source, step)) return true;
    const agents = reach([source], ({ callers }) => callers.filter(({ kind }) => kind?.uses === 'tools'));
    return [...agents].some((agent) => this.isUpstream(agent, step));
  }

  isUpstream(source: PlanNode, node: PlanNode): boolean {
    if (node.incoming[0]?.from === source || source.outgoing[0]?.to === node) return true;
    this.rows ??= this.findRows();
    return (this.rows[node.index * this.width + (source.index >> 5)]! & (1 << source.index)) !== 0;
  }

  private findRows(): Int32Array {
    const ids = this.nodes.map(({ node }) => node.id).join();
    if (latest?.edges !== this.edges || latest.ids !== ids) latest = { edges: this.edges, ids, rows: this.buildRows() };
    return latest.rows;
  }

  private buildRows(): Int32Array {
    const { nodes, width } = this;
    const rows = new Int32Array(nodes.length * width);
    for (const node of sortTopologically(nodes, ({ outgoing }) => outgoing.map(({ to }) => to))) {
      const row = node.index * width;
      for (const { to } of node.outgoing) {
        const target = to.index * width;
        for (let word = 0; word < width; word++) rows[target + word]! |= rows[row + word]!;
        rows[target + (node.index >> 5)]! |= 1 << node.index;
      }
    }
    return rows;
  }
}
