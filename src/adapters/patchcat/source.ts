import { FlowError } from '../../core/failure.ts';
import { findCycle, sortTopologically } from '../../core/flow/graph.ts';
import type { Position } from '../../core/flow/types.ts';
import { exceedsDepth, isObject, toText, type Json, type JsonObject } from '../../core/json.ts';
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

// PatchCat checks next to nothing on import, so a value of the wrong type counts as absent.
export const recordOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const textOf = (value: Json | undefined): string => (typeof value === 'object' ? '' : toText(value));

export function numberOf(value: Json | undefined, least: number, most: number): number | undefined {
  const number = Number.parseFloat(textOf(value));
  return number >= least ? Math.min(number, most) : undefined;
}

export function countOf(value: Json | undefined, most: number = limits.timerMs): number | undefined {
  return Math.floor(numberOf(value, 1, most) ?? 0) || undefined;
}

export function readSource(data: unknown): Source {
  if (exceedsDepth(data, limits.jsonDepth)) throw new FlowError(errors.tooDeep({ limit: limits.jsonDepth }));
  const file = recordOf(data);
  if (listOf(file.nodes).length > limits.nodes) throw new FlowError(errors.tooMany({ limit: limits.nodes }));
  const nodes = listOf(file.nodes).map(readNode);
  const byId = new Map<string, SourceNode>();
  for (const node of nodes) {
    if (byId.has(node.id)) throw new FlowError(errors.duplicateId({ id: node.id }));
    byId.set(node.id, node);
  }
  for (const [index, edge] of listOf(file.edges).map(recordOf).entries()) {
    const end = (id: string): SourceNode => {
      const node = byId.get(id);
      if (!node) throw new FlowError(errors.badEdge({ index: index + 1, id }));
      return node;
    };
    const [from, to] = [end(textOf(edge.source)), end(textOf(edge.target))];
    to.incoming.push({ from, handle: (from.type === 'condition' && textOf(edge.sourceHandle)) || undefined });
    from.next.push(to);
  }
  const order = sortTopologically(nodes, ({ next }) => next);
  const cycle = findCycle(nodes, order, ({ incoming }) => incoming.map(({ from }) => from));
  if (cycle)
    throw new FlowError(
      errors.cycle({
        nodes: cycle
          .slice(0, 12)
          .map(({ label }) => label)
          .join(' → '),
      }),
    );
  for (const node of order) for (const next of node.next) next.depth = Math.max(next.depth, node.depth + 1);
  // Parameters are there from the start, wherever their node stands.
  for (const node of order) if (isTrigger(node)) node.depth = -1;
  order.sort((a, b) => a.depth - b.depth);
  return { about: { ...file, ...recordOf(file.metadata) }, globalInputs: recordOf(file.globalInputs), byId, order };
}

/** An input node that depends on others cannot start a flow. */
export function isTrigger({ type, incoming, inputs }: SourceNode): boolean {
  return type === 'input' && incoming.length === 0 && !/\{\{\s*[\w-]+\./.test(JSON.stringify(inputs));
}

function readNode(written: Json, index: number): SourceNode {
  const node = recordOf(written);
  const data = recordOf(node.data);
  const id = textOf(node.id);
  if (!id) throw new FlowError(errors.badNode({ index: index + 1 }));
  const { x, y } = recordOf(node.position);
  return {
    index,
    id,
    type: textOf(node.type) || textOf(data.type),
    label: textOf(data.label).trim() || id.trim() || 'Node',
    description: textOf(data.description),
    position: Number.isFinite(x) && Number.isFinite(y) ? { x: Number(x), y: Number(y) } : undefined,
    inputs: recordOf(data.inputs),
    config: recordOf(data.config),
    incoming: [],
    next: [],
    depth: 0,
  };
}
