import type { Flow, FlowFile, FlowNode } from '../types.ts';

export function nodesOf({ flows }: FlowFile): FlowNode[] {
  return flows.flatMap(({ nodes }) => nodes);
}

/** The file with each node of each flow replaced by what `change` gives for it. */
export function mapNodes(file: FlowFile, change: (node: FlowNode) => FlowNode): FlowFile {
  const [main, ...others] = file.flows;
  const mapped = (flow: Flow): Flow => ({ ...flow, nodes: flow.nodes.map((node) => change(node)) });
  return { ...file, flows: [mapped(main), ...others.map(mapped)] };
}
