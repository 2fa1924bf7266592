import type { Kinds } from '../../engine/kind.ts';
import { Plan } from '../plan.ts';
import type { Edge, Flow, FlowNode } from '../types.ts';
import { repointReferences } from './rename.ts';

function keyOf({ from, to, port }: Edge): string {
  return JSON.stringify([from, to, port]);
}

function namesOf({ id, name, tool }: FlowNode): string[] {
  return [`id ${id}`, `name ${name}`, ...(tool?.name ? [`tool ${tool.name}`] : [])];
}

/**
 * `flow` with nodes that were taken out of it back as they stood in `origin`: with their edges and callers, and in their
 * order, on which aggregators and answers depend. Undefined if that place is gone, or has been put to another use.
 */
export function putBack(flow: Flow, origin: Flow, nodes: readonly FlowNode[], kinds: Kinds): Flow | undefined {
  const present = new Map(flow.nodes.map((node) => [node.id, node]));
  const returning = new Map(nodes.filter(({ id }) => !present.has(id)).map((node) => [node.id, node]));
  const earlier = new Map(origin.nodes.map((node) => [node.id, node]));
  const newNames = new Set(flow.nodes.flatMap(namesOf));
  for (const { id } of flow.nodes) {
    const node = earlier.get(id);
    for (const name of node ? namesOf(node) : []) newNames.delete(name);
  }
  if ([...returning.values()].flatMap(namesOf).some((name) => newNames.has(name))) return undefined;

  const isOwn = ({ from, to }: Edge): boolean => returning.has(from) || returning.has(to);
  const callers = origin.nodes.filter(({ id, uses }) => !returning.has(id) && uses.some((used) => returning.has(used)));
  const neighbours = new Set([
    ...origin.edges.filter(isOwn).flatMap(({ from, to }) => [from, to]),
    ...origin.nodes.flatMap(({ id, uses }) => (returning.has(id) ? uses : [])),
    ...callers.map(({ id }) => id),
  ]);
  const [oldEdges, keptEdges] = [new Set(origin.edges.map(keyOf)), new Set(flow.edges.map(keyOf))];
  const newEdges = flow.edges.filter((edge) => !oldEdges.has(keyOf(edge)));
  const isChanged =
    [...neighbours].some((id) => !present.has(id) && !returning.has(id)) ||
    newEdges.some(({ from, to }) => neighbours.has(from) || neighbours.has(to)) ||
    callers.some(({ id, uses }) => present.get(id)?.uses.join() !== uses.filter((used) => present.has(used)).join());
  if (isChanged) return undefined;

  const renames = new Map(origin.nodes.map(({ id, name }) => [name, present.get(id)?.name ?? name] as const).reverse());
  const restored = {
    ...flow,
    nodes: [
      ...origin.nodes.flatMap(({ id, uses }) => {
        const back = returning.get(id);
        if (back) return { ...repointReferences(back, kinds, new Map(), renames), uses };
        const node = present.get(id);
        return node && uses.some((used) => returning.has(used)) ? { ...node, uses } : (node ?? []);
      }),
      ...flow.nodes.filter(({ id }) => !earlier.has(id)),
    ],
    edges: [...origin.edges.filter((edge) => isOwn(edge) || keptEdges.has(keyOf(edge))), ...newEdges],
  };
  const closesCycle = newEdges.length > 0 && new Plan(restored, kinds).order.length < restored.nodes.length;
  return closesCycle ? undefined : restored;
}
