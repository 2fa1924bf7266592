import type { NodeContext } from '../engine/kind.ts';
import { offeredToolNamer } from '../flow/edits/names.ts';
import { toolParameters } from '../flow/parameters.ts';
import type { RunnableNode } from '../flow/plan.ts';
import type { ToolSpec } from './message.ts';

export interface Tool {
  spec: ToolSpec;
  node: RunnableNode;
  /** The tool's own name, where the node offers several. */
  offered?: string;
}

/** An agent's tools, by the names that the model sees. */
export async function gatherTools(agent: NodeContext): Promise<Map<string, Tool>> {
  const { uses } = agent.planNode;
  const lists = await Promise.all(uses.map(async (node) => node.kind.offers?.(agent.preview(node))));
  const nameOffer = offeredToolNamer(uses.flatMap(({ node }, index) => (lists[index] ? [] : (node.tool?.name ?? []))));
  const tools = uses.flatMap((node, index): Tool[] => {
    const offers = lists[index];
    if (offers)
      return offers.map((spec) => ({ node, offered: spec.name, spec: { ...spec, name: nameOffer(spec.name) } }));
    const { name } = node.node.tool ?? node.node;
    const description = node.toolDescription ? agent.preview(node).text(node.toolDescription) : '';
    return [{ node, spec: { name, description, parameters: toolParameters(node, agent.findPlan) } }];
  });
  return new Map(tools.map((tool) => [tool.spec.name, tool]));
}
