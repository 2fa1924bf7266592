import { FlowError } from '../../core/failure.ts';
import { Program } from '../../core/flow/program.ts';
import { mapNodes } from '../../core/flow/restore.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { own } from '../../core/json.ts';
import { withResources } from '../../nodes/resources.ts';
import { errors } from './errors.ts';

export interface VariantChanges {
  /** These two replace every node's own, in subflows too. With only a connection, its default model answers. */
  model?: string;
  connection?: string;
  /** Settings and inputs, such as another prompt, laid over those of the main flow's nodes. By node id. */
  nodes?: Record<string, Partial<Pick<FlowNode, 'config' | 'inputs'>>>;
}

export function withChanges(program: Program, { model, connection, nodes = {} }: VariantChanges): Program {
  const id = Object.keys(nodes).find((each) => !program.main.byId.has(each));
  if (id !== undefined) throw new FlowError(errors.noNode({ id }));
  const resources = connection === undefined ? model && { model } : { connection, model };
  if (!resources && Object.keys(nodes).length === 0) return program;
  const file = mapNodes(program.file, (node) => withResources(node, resources || {}));
  const [main] = file.flows;
  main.nodes = main.nodes.map((node) => {
    const { config, inputs } = own(nodes, node.id) ?? {};
    return { ...node, config: { ...node.config, ...config }, inputs: { ...node.inputs, ...inputs } };
  });
  return new Program(file, program.kinds);
}
