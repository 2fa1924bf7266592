import { reach, sortTopologically } from './graph.ts';
import type { PlanNode } from './plan.ts';
import type { Edge } from './types.ts';

/** For each node, a row with one bit for every node that is upstream of it, or that it sees. */
type Rows = { upstream?: Int32Array; seen?: Int32Array };

/** An edit that keeps a flow's edges and its nodes' order and calls, such as typing, keeps its rows too. */
let latest: { edges: readonly Edge[]; outline: string; rows: Rows } | undefined;

/** Which nodes' outputs a step may read. Rows are built on the first question that needs them. */
export class Visibility {
  private readonly nodes: readonly PlanNode[];
  private readonly edges: readonly Edge[];
  private readonly width: number;
  private rows: Rows | undefined;

  constructor(nodes: readonly PlanNode[], edges: readonly Edge[]) {
    this.edges = edges;
    this.nodes = nodes;
    this.width = (nodes.length + 31) >> 5;
  }

  /** A step sees what is upstream, and the tools of the agents there. */
  sees(step: PlanNode, source: PlanNode): boolean {
    return this.has('seen', step, source);
  }

  isUpstream(source: PlanNode, node: PlanNode): boolean {
    return this.has('upstream', node, source);
  }

  private has(which: keyof Rows, node: PlanNode, source: PlanNode): boolean {
    if (node.incoming[0]?.from === source || source.outgoing[0]?.to === node) return true;
    const rows = ((this.rows ??= this.findRows())[which] ??= this.buildRows(which === 'seen'));
    return (rows[node.index * this.width + (source.index >> 5)]! & (1 << source.index)) !== 0;
  }

  private findRows(): Rows {
    const outline = this.nodes.map(({ node }) => `${node.id} ${node.kind} ${node.uses.join(' ')}`).join();
    if (latest?.edges !== this.edges || latest.outline !== outline) latest = { edges: this.edges, outline, rows: {} };
    return latest.rows;
  }

  private buildRows(withTools: boolean): Int32Array {
    const { nodes, width } = this;
    const rows = new Int32Array(nodes.length * width);
    const toolsOf = ({ kind, uses }: PlanNode): PlanNode[] => (withTools && kind?.uses === 'tools' ? uses : []);
    for (const node of sortTopologically(nodes, ({ outgoing }) => outgoing.map(({ to }) => to))) {
      const passed = rows.slice(node.index * width, (node.index + 1) * width);
      for (const { index } of reach([node], toolsOf)) passed[index >> 5]! |= 1 << index;
      for (const { to } of node.outgoing) {
        for (let word = 0; word < width; word++) rows[to.index * width + word]! |= passed[word]!;
      }
    }
    return rows;
  }
}
