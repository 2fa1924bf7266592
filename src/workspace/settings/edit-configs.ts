import type { FlowFile } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';

export function configsOf({ flows }: FlowFile): JsonObject[] {
  return flows.flatMap(({ nodes }) => nodes.map(({ config }) => config));
}

/** The file with each node's settings replaced by what `change` gives for them. */
export function editConfigs(file: FlowFile, change: (config: JsonObject) => JsonObject): FlowFile {
  const flows = file.flows.map((flow) => ({
    ...flow,
    nodes: flow.nodes.map((node) => ({ ...node, config: change(node.config) })),
  }));
  return { ...file, flows: flows as FlowFile['flows'] };
}
