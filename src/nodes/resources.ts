import type { ResourceSettings } from '../core/engine/kind.ts';
import type { FindPlan } from '../core/flow/plan.ts';
import { prepareNode } from '../core/flow/prepare.ts';
import { requestParts, resourcesOf, type Resources } from '../core/flow/resources.ts';
import type { Flow, FlowNode } from '../core/flow/types.ts';
import { valueAt, withValueAt } from '../core/json-path.ts';
import type { Json } from '../core/json.ts';
import { Template } from '../core/references/template.ts';
import { credential } from './http/credential.ts';
import { kinds } from './kinds.ts';

type Resource = keyof ResourceSettings;
type Written = Pick<FlowNode, 'kind' | 'config'>;

/** `resourcesOf` for a node that is in no plan. */
export function nodeResources({ kind, config }: Written): Resources {
  if (!kinds.get(kind)?.resources) return {};
  return resourcesOf(prepareNode({ id: '', kind, name: '', inputs: {}, config, uses: [] }, kinds));
}

/** The published flows that a flow's nodes name. */
export function subflowsOf({ nodes }: Flow): { id: string; version?: number }[] {
  return nodes.flatMap((node) => nodeResources(node).subflow ?? []);
}

/** A resource's setting as the author wrote it, valid or not. */
export function writtenResource({ kind, config }: Written, resource: Resource): Json | undefined {
  const key = kinds.get(kind)?.resources?.[resource];
  return key === undefined ? undefined : valueAt(config, [key]);
}

/** The node with other resources. Undefined unsets one, and those that its kind lacks are left out. */
export function withResources(node: FlowNode, changes: Partial<Record<Resource, Json | undefined>>): FlowNode {
  const keys = kinds.get(node.kind)?.resources;
  return Object.entries(changes).reduce((changed, [resource, value]) => {
    const key = keys?.[resource as Resource];
    return key === undefined ? changed : withValueAt(changed, ['config', key], value);
  }, node);
}

/** The names of the credentials that a node sends, as its `credential` or as `{{credentials.NAME}}`. */
export function credentialsOf(node: Written): string[] {
  const request = new Template(requestParts.map((part) => writtenResource(node, part) ?? null));
  const placed = request.credentials.flatMap(({ reference }) => reference.path.slice(0, 1).map(String));
  const chosen = credential.safeParse(writtenResource(node, 'credential')).data;
  return [...new Set([...(chosen ? [chosen.name] : []), ...placed])];
}

/** Whether running a node may change something outside the flow. A subflow that cannot be looked into may. */
export function mayChangeData(node: Written, findPlan: FindPlan, seen = new Set<string>()): boolean {
  if (kinds.get(node.kind)?.changesData?.(node.config)) return true;
  const { subflow } = nodeResources(node);
  if (!subflow?.id || seen.has(subflow.id)) return false;
  seen.add(subflow.id);
  return (
    findPlan(subflow.id, subflow.version)?.flow.nodes.some((inner) => mayChangeData(inner, findPlan, seen)) ?? true
  );
}
