import { isObject } from '../../core/json.ts';

const nodeTypes = new Set<unknown>(
  'input prompt llm code output condition aggregator http agent loop sub_workflow knowledge memory'.split(' '),
);

/** PatchCat files carry no marker, so they are known by their shape: two lists, and nodes of PatchCat's types. */
export function isPatchCat(data: unknown): boolean {
  if (!isObject(data) || 'format' in data || !Array.isArray(data.nodes) || !Array.isArray(data.edges)) return false;
  if (data.nodes.length === 0) return 'globalInputs' in data || 'metadata' in data;
  // React Flow itself has the types `input` and `output`, and Dify keeps its types in `data`, so one match is not enough.
  const known = data.nodes.filter((node) => isObject(node) && nodeTypes.has(node.type) && isObject(node.data));
  return known.length * 2 >= data.nodes.length;
}
