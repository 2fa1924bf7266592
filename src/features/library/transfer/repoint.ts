import type { Flow } from '../../../core/flow/types.ts';

/** The flow, calling the subflows in `ids` by their new ids. */
export function repointCalls(flow: Flow, ids: ReadonlyMap<string, string>): Flow {
  const nodes = flow.nodes.map((node) => {
    const subflowId = node.kind === 'subflow' ? ids.get(node.config.subflowId as string) : undefined;
    return subflowId ? { ...node, config: { ...node.config, subflowId } } : node;
  });
  return { ...flow, nodes };
}
