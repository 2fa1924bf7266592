import type { NodeContext } from '../engine/kind.ts';
import { toolParameters } from '../flow/parameters.ts';
import type { PlanNode } from '../flow/plan.ts';
import type { ToolSpec } from './message.ts';

export interface Tool {
  spec: ToolSpec;
  node: PlanNode;
  /** The tool's own name, where the node offers several. */
  offered?: string;
}

/** An agent's tools, by the names that the model sees. */
export async function gatherTools(agent: NodeContext): Promise<Map<string, Tool>> {
  const { uses } = agent.planNode;
  const lists = await Promise.all(uses.map(async (node) => node.kind!.offers?.(agent.preview(node))));
  const taken = new Set(uses.map(({ node }, index) => (lists[index] ? undefined : node.tool!.name)));
  const tools = uses.flatMap((node, index): Tool[] => {
    const offers = lists[index];
    if (offers)
      return offers.map((spec) => ({ node, offered: spec.name, spec: { ...spec, name: claimName(spec.name, taken) } }));
    const description = agent.preview(node).text(node.toolDescription!);
    return [
      { node, spec: { name: node.node.tool!.name, description, parameters: toolParameters(node, agent.findPlan) } },
    ];
  });
  return new Map(tools.map((tool) => [tool.spec.name, tool]));
}

/** A valid tool name like `wanted` that is not yet in `taken`, to which it is added. */
function claimName(wanted: string, taken: Set<string | undefined>): string {
  const base = wanted.replace(/\W/g, '_').replace(/^(?![A-Za-z])/, 'tool_');
  let name = base.slice(0, 64);
  for (let n = 2; taken.has(name); n++) name = `${base.slice(0, 63 - String(n).length)}_${n}`;
  taken.add(name);
  return name;
}
