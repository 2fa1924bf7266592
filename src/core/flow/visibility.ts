import { reachableFrom, sortTopologically } from './graph.ts';
import type { PlanNode } from './plan.ts';
import type { Edge } from './types.ts';

/** A column stands for 32 sources. For each node it has one bit for every source that is upstream, or that it sees. */
interface Table {
  /** The edges as pairs of indexes, each after all that lead to it. */
  ordered: Int32Array;
  upstream: Int32Array[];
  seen: Int32Array[];
}

type Question = 'upstream' | 'seen';

/** An edit that keeps a flow's edges and its nodes' order and calls, such as typing, keeps its table too. */
let latest: { edges: readonly Edge[]; outline: string; table: Table } | undefined;

const agentsOf = ({ callers }: PlanNode): PlanNode[] => callers.filter(({ kind }) => kind?.uses === 'tools');

/** Which nodes' outputs a step may read. A column is filled, in one pass over the edges, when it is first asked for. */
export class Visibility {
  private table: Table | undefined;

  constructor(
    private readonly nodes: readonly PlanNode[],
    private readonly edges: readonly Edge[],
  ) {}

  /** A step sees what is upstream, and the tools of the agents there. A member also sees what its group always sees. */
  sees(step: PlanNode, source: PlanNode): boolean {
    if (!step.group) return this.has('seen', step, source);
    const around = (inner: PlanNode): PlanNode[] =>
      inner.group && !this.has('seen', inner, source)
        ? [...reachableFrom([inner.group], ({ callers }) => callers)].filter(({ step }) => step)
        : [];
    return [...reachableFrom([step], around)].every((each) => each.group || this.has('seen', each, source));
  }

  isUpstream(source: PlanNode, node: PlanNode): boolean {
    return this.has('upstream', node, source);
  }

  private has(question: Question, node: PlanNode, source: PlanNode): boolean {
    if (node.incoming[0]?.from === source || source.outgoing[0]?.to === node) return true;
    const table = (this.table ??= this.findTable());
    const place = source.index >> 5;
    const column = (table[question][place] ??= this.fillColumn(table, question, place));
    return (column[node.index]! & (1 << source.index)) !== 0;
  }

  private findTable(): Table {
    const { nodes, edges } = this;
    const outline = nodes.map(({ node }) => `${node.id} ${node.kind} ${node.uses.join(' ')}`).join();
    if (latest?.edges === edges && latest.outline === outline) return latest.table;
    const pairs: number[] = [];
    for (const node of sortTopologically(nodes, ({ outgoing }) => outgoing.map(({ to }) => to)))
      for (const { to } of node.outgoing) pairs.push(node.index, to.index);
    latest = { edges, outline, table: { ordered: new Int32Array(pairs), upstream: [], seen: [] } };
    return latest.table;
  }

  private fillColumn({ ordered }: Table, question: Question, place: number): Int32Array {
    const { nodes } = this;
    const passedOn = new Int32Array(nodes.length);
    for (const source of nodes.slice(place << 5, (place + 1) << 5)) {
      const carriers = question === 'seen' ? reachableFrom([source], agentsOf) : [source];
      for (const { index } of carriers) passedOn[index]! |= 1 << source.index;
    }
    const column = new Int32Array(nodes.length);
    for (let at = 0; at < ordered.length; at += 2) {
      const from = ordered[at]!;
      column[ordered[at + 1]!]! |= column[from]! | passedOn[from]!;
    }
    return column;
  }
}
