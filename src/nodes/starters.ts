import type { Flow, FlowNode } from '../core/flow/types.ts';

/** The steps of a flow that can be chatted with, in order. */
export const chatKinds = { trigger: 'chat-trigger', agent: 'agent', ending: 'answer' } as const;

/** The first and last step of a subflow, and the node that calls one. */
export const subflowKinds = { trigger: 'subflow-trigger', ending: 'subflow-output', call: 'subflow' } as const;

/** A node that calls this published flow. */
export function callOf({ id, name }: Pick<Flow, 'id' | 'name'>): Pick<FlowNode, 'kind' | 'name' | 'config'> {
  return { kind: subflowKinds.call, name, config: { subflowId: id, subflowName: name } };
}

/** The node that a selection is grouped into. */
export const groupKind = 'group';
