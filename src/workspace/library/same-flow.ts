import type { Flow } from '../../core/flow/types.ts';
import { own } from '../../core/json.ts';

/** Equal as JSON, whatever the order of keys. Quick where the two share objects. */
export function sameJson(a: unknown, b: unknown, ignored: readonly string[] = []): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const left = a as Record<string, unknown>;
  const right = b as Record<string, unknown>;
  return (
    Object.keys(left).every((key) => ignored.includes(key) || sameJson(left[key], own(right, key))) &&
    Object.keys(right).every((key) => ignored.includes(key) || right[key] === undefined || Object.hasOwn(left, key))
  );
}

/** Whether publishing one in place of the other would change anything. Layout and saved tests do not count. */
export function sameBehaviour(a: Flow, b: Flow): boolean {
  return (
    a.nodes.length === b.nodes.length &&
    sameJson(a, b, ['nodes', 'tests', 'published', 'version']) &&
    a.nodes.every((node, index) => sameJson(node, b.nodes[index], ['position']))
  );
}
