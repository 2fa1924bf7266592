import type { StateScope } from '../../core/engine/state.ts';
import type { Flow } from '../../core/flow/types.ts';
import { Template } from '../../core/references/template.ts';
import { credentialsOf, nodeResources } from '../../nodes/resources.ts';

/** What some flows can touch outside themselves. */
export interface Access {
  origins: Set<string>;
  /** The names of nodes whose host is known only at run time. */
  openEnded: Set<string>;
  localServers: Set<string>;
  /** The empty name is the default connection. */
  connections: Set<string>;
  credentials: Set<string>;
  bases: Set<string>;
  stateScopes: Set<StateScope>;
}

/** Counts unconnected nodes too, since one can be tried alone or wired in later. */
export function accessOf(flows: Flow[], base: string): Access {
  const access: Access = {
    origins: new Set(),
    openEnded: new Set(),
    localServers: new Set(),
    connections: new Set(),
    credentials: new Set(),
    bases: new Set(),
    stateScopes: new Set(),
  };
  for (const node of flows.flatMap(({ nodes }) => nodes)) {
    const { url = '', localServer, connection, knowledgeBase, stateScope } = nodeResources(node);
    const address = url instanceof Template ? url : new Template(url);
    const origins = possibleOrigins(address, base);
    if (localServer) access.localServers.add(localServer);
    else if (origins.length > 1 || (address.varies && !origins[0])) access.openEnded.add(node.name);
    else if (origins[0]) access.origins.add(origins[0]);
    for (const name of credentialsOf(node)) access.credentials.add(name);
    if (connection !== undefined) access.connections.add(connection);
    if (knowledgeBase) access.bases.add(knowledgeBase);
    if (stateScope) access.stateScopes.add(stateScope);
  }
  return access;
}

/** The ways in which more text could still change a URL's host. */
const continuations = ['', '.a', '@a', '/a', '//a', '://a'];

/** One origin if the text before the first reference settles it. The URL parser decides, as it will in the run. */
function possibleOrigins({ tree, varies }: Template, base: string): (string | undefined)[] {
  const first = tree.type === 'text' ? tree.parts[0] : tree.type === 'literal' ? tree.value : '';
  const start = typeof first === 'string' ? first : '';
  if (!varies && !start.trim()) return [];
  const urls = varies ? continuations.map((more) => start + more) : [start];
  return [
    ...new Set(urls.map((url) => (URL.canParse(url.trim(), base) ? new URL(url.trim(), base).origin : undefined))),
  ];
}
