import type { Flow } from '../../core/flow/types.ts';
import { versionId } from '../../storage/versions.ts';

/** The flow, calling the subflows in `ids` by their new ids, and the versions in `numbers` by their new numbers. */
export function repointCalls(
  flow: Flow,
  ids: ReadonlyMap<string, string>,
  numbers?: ReadonlyMap<string, number>,
): Flow {
  const nodes = flow.nodes.map((node) => {
    if (node.kind !== 'subflow') return node;
    const call = node.config as { subflowId: string; version: number };
    const subflowId = ids.get(call.subflowId);
    const version = numbers?.get(versionId(call.subflowId, call.version));
    return { ...node, config: { ...node.config, ...(subflowId && { subflowId }), ...(version && { version }) } };
  });
  return { ...flow, nodes };
}
