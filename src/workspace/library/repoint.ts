import type { Flow } from '../../core/flow/types.ts';
import { nodeResources, withResources } from '../../nodes/resources.ts';
import { versionId } from '../../storage/versions.ts';

/** The flow, calling the subflows in `ids` by their new ids, and the versions in `numbers` by their new numbers. */
export function repointCalls(
  flow: Flow,
  ids: ReadonlyMap<string, string>,
  numbers?: ReadonlyMap<string, number>,
): Flow {
  const nodes = flow.nodes.map((node) => {
    const call = nodeResources(node).subflow;
    if (!call) return node;
    const subflow = ids.get(call.id);
    const version = call.version && numbers?.get(versionId(call.id, call.version));
    return withResources(node, { ...(subflow && { subflow }), ...(version && { version }) });
  });
  return { ...flow, nodes };
}
