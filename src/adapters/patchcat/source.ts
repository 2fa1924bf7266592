import { FlowError } from '../../core/failure.ts';
import { findCycle, sortTopologically } from '../../core/flow/graph.ts';
import type { Position } from '../../core/flow/types.ts';
import { exceedsDepth, toText, type Json, type JsonObject, objectOf, listOf } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

/** A node of the PatchCat file. */
export type SourceNode = {
  index: number;
  id: string;
  type: string;
  label: string;
  description: string;
  position: Position | undefined;
  inputs: JsonObject;
  config: JsonObject;
  /** `handle` is set only on an edge from a condition. */
  incoming: { from: SourceNode; handle: string | undefined }[];
  next: SourceNode[];
  /** The length of the longest path that leads here. A node at a lesser depth has run by the time this one starts. */
  depth: number;
};

export type Source = {
  about: JsonObject;
  globalInputs: JsonObject;
  /** In the order of the file. */
  byId: Map<string, SourceNode>;
  /** By depth. */
  order: SourceNode[];
};

/** PatchCat checks next to nothing on import, so a number may stand for text, and an object counts as absent. */
export const asText = (value: Json | undefined): string => (typeof value === 'object' ? '' : toText(value));

export function numberOf(value: Json | undefined, least: number, most: number): number | undefined {
  const number = Number.parseFloat(asText(value));
  return number >= least ? Math.min(number, most) : undefined;
}

export function countOf(value: Json | undefined, most: number = limits.timerMs): number | undefined {
  return Math.floor(numberOf(value, 1, most) ?? 0) || undefined;
}

export function readSource(data: unknown): Source {
  if (exceedsDepth(data, limits.jsonDepth)) throw new FlowError(errors.tooDeep({ limit: limits.jsonDepth }));
  const file = objectOf(data);
  if (listOf(file.nodes).length > limits.nodes) throw new FlowError(errors.tooMany({ limit: limits.nodes }));
  const nodes = listOf(file.nodes).map(readNode);
  const byId = new Map<string, SourceNode>();
  for (const node of nodes) {
    if (byId.has(node.id)) throw new FlowError(errors.duplicateId({ id: node.id }));
    byId.set(node.id, node);
  }
  for (const [index, edge] of listOf(file.edges).map(objectOf).entries()) {
    const end = (id: string): SourceNode => {
      const node = byId.get(id);
      if (!node) throw new FlowError(errors.badEdge({ index: index + 1, id }));
      return node;
    };
    const [from, to] = [end(asText(edge.source)), end(asText(edge.target))];
    to.incoming.push({ from, handle: (from.type === 'condition' && asText(edge.sourceHandle)) || undefined });
    from.next.push(to);
  }
  const order = sortTopologically(nodes, ({ next }) => next);
  const cycle = findCycle(nodes, order, ({ incoming }) => incoming.map(({ from }) => from));
  const labels = cycle?.slice(0, 12).map(({ label }) => label);
  if (labels) throw new FlowError(errors.cycle({ nodes: labels.join(' → ') }));
  for (const node of order) for (const next of node.next) next.depth = Math.max(next.depth, node.depth + 1);
  // Parameters are there from the start, wherever their node stands.
  for (const node of order) if (isTrigger(node)) node.depth = -1;
  order.sort((a, b) => a.depth - b.depth);
  return { about: { ...file, ...objectOf(file.metadata) }, globalInputs: objectOf(file.globalInputs), byId, order };
}

/** An input node that depends on others cannot start a flow. */
export function isTrigger({ type, incoming, inputs }: SourceNode): boolean {
  return type === 'input' && incoming.length === 0 && !/\{\{\s*[\w-]+\./.test(JSON.stringify(inputs));
}

function readNode(written: Json, index: number): SourceNode {
  const node = objectOf(written);
  const data = objectOf(node.data);
  const id = asText(node.id);
  if (!id) throw new FlowError(errors.badNode({ index: index + 1 }));
  const { x, y } = objectOf(node.position);
  return {
    index,
    id,
    type: asText(node.type) || asText(data.type),
    label: asText(data.label).trim() || id.trim() || 'Node',
    description: asText(data.description),
    position: Number.isFinite(x) && Number.isFinite(y) ? { x: Number(x), y: Number(y) } : undefined,
    inputs: objectOf(data.inputs),
    config: objectOf(data.config),
    incoming: [],
    next: [],
    depth: 0,
  };
}
