import type { Flow } from '../../core/flow/types.ts';
import { sameJson } from '../../core/json.ts';

/** Whether publishing one in place of the other would change anything. Layout and saved tests do not count. */
export function sameBehaviour(a: Flow, b: Flow): boolean {
  return (
    a.nodes.length === b.nodes.length &&
    sameJson(a, b, ['nodes', 'tests', 'published', 'version']) &&
    a.nodes.every((node, index) => sameJson(node, b.nodes[index], ['position']))
  );
}
