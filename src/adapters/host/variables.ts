import type { PlanNode } from '../../core/flow/plan.ts';
import type { Program } from '../../core/flow/program.ts';
import { resourcesOf } from '../../core/flow/resources.ts';

function variableName(name: string): string {
  return name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '_');
}

/** Where the command looks for a credential: `shop-api` is in TABLOOM_CREDENTIAL_SHOP_API. */
export function credentialVariable(name: string): string {
  return `TABLOOM_CREDENTIAL_${variableName(name)}`;
}

/** What the command's variables for a connection start with. They end in _BASE_URL, _API_KEY and _MODEL. */
export function connectionVariable(name: string): string {
  return `TABLOOM_CONNECTION_${variableName(name)}`;
}

/** The nodes that a run can reach, in its subflows too. */
export function activeNodes(program: Program): PlanNode[] {
  return program.reachablePlans().flatMap(({ nodes }) => nodes.filter(({ active }) => active));
}

/** The connections that these nodes name, each once. */
export function connectionsOf(nodes: readonly PlanNode[]): string[] {
  return [...new Set(nodes.flatMap((node) => resourcesOf(node).connection || []))];
}
