import type { CredentialRef } from '../../core/engine/host.ts';
import { mapNodes } from '../../core/flow/restore.ts';
import type { Flow, FlowFile, FlowNode } from '../../core/flow/types.ts';
import { valueAt, withValueAt } from '../../core/json-path.ts';
import { isObject, toText } from '../../core/json.ts';
import { formatTarget } from '../../core/references/parse.ts';
import { Template } from '../../core/references/template.ts';
import { credentialsOf, withResources, writtenResource } from '../../nodes/resources.ts';

export function placedCredential(name: string): string {
  return `{{${formatTarget({ root: 'credentials', byName: false, path: [name] })}}}`;
}

/** The file with other names for some credentials, both where a node chooses one and where it places one. */
export function renameCredentials(file: FlowFile, names: ReadonlyMap<string, string>): FlowFile {
  return mapNodes(file, (node) => renameIn(node, names));
}

function renameIn(node: FlowNode, names: ReadonlyMap<string, string>): FlowNode {
  if (!credentialsOf(node).some((name) => names.has(name))) return node;
  let { config } = node;
  // From the last, so that the offsets of earlier ones in the same text stay right.
  for (const { reference, at } of new Template(config).credentials.toReversed()) {
    const name = names.get(String(reference.path[0]));
    const text = toText(valueAt(config, at));
    if (name)
      config = withValueAt(
        config,
        at,
        text.slice(0, reference.start) + placedCredential(name) + text.slice(reference.end),
      );
  }
  const credential = writtenResource(node, 'credential');
  const name = names.get(toText(valueAt(credential, ['name'])));
  return withResources(
    { ...node, config },
    name && isObject(credential) ? { credential: { ...credential, name } } : {},
  );
}

/** Whether two credentials travel in the same part of a request, such as one header. */
export function sentAlike(a: Partial<CredentialRef>, b: Partial<CredentialRef>): boolean {
  return (a.type ?? 'bearer') === (b.type ?? 'bearer') && (a.key ?? '').toLowerCase() === (b.key ?? '').toLowerCase();
}

/** Makes the nodes that chose a credential send it as `ref` says. Gives the same flow if they all do. */
export function sentAs(flow: Flow, ref: CredentialRef): Flow {
  const differs = (node: FlowNode): boolean => {
    const credential = writtenResource(node, 'credential');
    return (
      isObject(credential) &&
      credential.name === ref.name &&
      (credential.key !== ref.key || !sentAlike(credential, ref))
    );
  };
  if (!flow.nodes.some(differs)) return flow;
  return {
    ...flow,
    nodes: flow.nodes.map((node) => (differs(node) ? withResources(node, { credential: ref }) : node)),
  };
}
