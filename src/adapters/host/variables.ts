import type { Program } from '../../core/flow/program.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { toText } from '../../core/json.ts';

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
export function activeNodes(program: Program): FlowNode[] {
  return program.reachablePlans().flatMap(({ nodes }) => nodes.flatMap(({ node, active }) => (active ? node : [])));
}

export function asksModel({ kind }: FlowNode): boolean {
  return kind === 'llm' || kind === 'agent';
}

/** The connections that these nodes name, each once. */
export function connectionsOf(nodes: readonly FlowNode[]): string[] {
  return [...new Set(nodes.filter(asksModel).flatMap(({ config }) => toText(config.connection) || []))];
}
