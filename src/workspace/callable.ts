import type { Flow } from '../core/flow/types.ts';
import { kinds } from '../nodes/kinds.ts';

/** Once published, such a flow can be chosen as a subflow. */
export function takesCalls({ nodes }: Flow): boolean {
  return nodes.some(({ kind }) => kinds.get(kind)?.trigger?.by === 'flow');
}
