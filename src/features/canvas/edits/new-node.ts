import { namer, toolNamer } from '../../../core/flow/edits/names.ts';
import { obviousValue } from '../../../core/flow/edits/obvious-value.ts';
import type { PlanNode } from '../../../core/flow/plan.ts';
import { prepareNode } from '../../../core/flow/prepare.ts';
import type { FlowNode, ToolBlock } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import type { Role } from '../../../nodes/view.ts';
import { titleOf, views } from '../../../nodes/views.ts';
import { currentProgram } from '../../../workspace/analysis.ts';
import { currentFlow } from '../../../workspace/document.ts';
import { pinsStore } from '../../../workspace/runs/pins.ts';
import { runsStore } from '../../../workspace/runs/store.ts';

/** A kind, or a kind with some of its node. */
export type Seed = string | (Partial<FlowNode> & { kind: string });

export type Namers = Record<'id' | 'name' | 'tool', (wanted: string) => string>;

/** `returning` are the ids of nodes that were in this flow before, and that may have them again. */
export function flowNamers(returning: readonly string[] = []): Namers {
  const { nodes } = currentFlow();
  // A new node must not inherit the pin or the status of a deleted one.
  const remembered = new Set([
    ...pinsStore.getState().keys(),
    ...(runsStore.getState().shown?.trace.nodes.keys() ?? []),
  ]);
  for (const id of returning) remembered.delete(id);
  return {
    id: namer(['inputs', 'caller', 'credentials', 'row', ...remembered, ...nodes.map(({ id }) => id)], ''),
    name: namer(
      nodes.map(({ name }) => name),
      ' ',
    ),
    tool: toolNamer(nodes.flatMap((node) => node.tool?.name ?? [])),
  };
}

export function newToolBlock({ name, kind, tool }: FlowNode, namers = flowNamers()): ToolBlock {
  const [plain] = /[a-z]\w{0,55}/.exec(name.toLowerCase().replace(/\W+/g, '_').replace(/_$/, '')) ?? [
    kind.replaceAll('-', '_'),
  ];
  return { description: '', ...tool, name: namers.tool(tool?.name || plain) };
}

/** Keeps a node without edges from running. In a flow with no trigger, any other such node is a step. */
export function parked(node: FlowNode): FlowNode {
  return node.tool ? node : { ...node, tool: newToolBlock(node) };
}

/** A node that fits into the open flow, reading `value` if there is one. */
export function newNode(seed: Seed, role: Role, value?: string): FlowNode {
  const given = typeof seed === 'string' ? { kind: seed } : seed;
  const view = views.get(given.kind);
  const namers = flowNamers();
  const parts = [view?.initial?.(role, currentFlow()), value === undefined ? undefined : view?.wire?.(value), given];
  const node: FlowNode = {
    id: namers.id(given.kind.replace(/^subflow-|-trigger$/, '')),
    kind: given.kind,
    name: namers.name(given.name ?? titleOf(given.kind)),
    inputs: Object.assign({}, ...parts.map((part) => part?.inputs)) as FlowNode['inputs'],
    config: Object.assign({}, ...parts.map((part) => part?.config)) as FlowNode['config'],
    uses: [],
  };
  const whole = { ...parts[0], ...given, ...node };
  return role === 'tool' ? { ...whole, tool: newToolBlock(whole, namers) } : whole;
}

/** What a node of this kind would read if it came after that port. */
export function valueAfter(from: PlanNode, port: string | undefined, kind: string): string | undefined {
  const { findPlan } = currentProgram();
  const node = { id: '', kind, name: '', inputs: {}, config: {}, uses: [] };
  const reader = prepareNode(node, kinds);
  const [first] = reader.kind?.inputs?.({ node, config: reader.config, findPlan }) ?? [];
  return obviousValue({ from, port }, findPlan, reader.kind?.branching ? 'testable' : first?.type);
}
