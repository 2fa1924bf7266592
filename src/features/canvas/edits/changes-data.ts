import type { FlowNode } from '../../../core/flow/types.ts';
import { toText } from '../../../core/json.ts';
import { currentProgram } from '../../../workspace/analysis.ts';

/** Whether running a node may change something outside the flow. A subflow that cannot be looked into may. */
export function changesData({ kind, config }: Pick<FlowNode, 'kind' | 'config'>, seen = new Set<string>()): boolean {
  if (kind === 'http') return !/^(GET|HEAD|OPTIONS|)$/i.test(toText(config.method));
  if (kind !== 'subflow') return kind === 'mcp';
  const id = toText(config.subflowId);
  if (!id || seen.has(id)) return false;
  const called = currentProgram().findPlan(id, typeof config.version === 'number' ? config.version : undefined);
  seen.add(id);
  return called?.flow.nodes.some((node) => changesData(node, seen)) ?? true;
}
