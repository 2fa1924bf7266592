import { prepareNode } from '../../core/flow/prepare.ts';
import type { Flow } from '../../core/flow/types.ts';
import type { Template } from '../../core/references/template.ts';
import { credentialsOf } from '../../nodes/http/credential.ts';
import { kinds } from '../../nodes/kinds.ts';

/** What some flows can touch outside themselves. */
export interface Reach {
  origins: Set<string>;
  /** The names of nodes whose host is known only at run time. */
  openEnded: Set<string>;
  /** The empty name is the default connection. */
  connections: Set<string>;
  credentials: Set<string>;
  bases: Set<string>;
}

/** The settings by which any kind reaches out. */
interface Outward {
  url?: Template;
  systemPrompt?: Template;
  connection?: string;
  knowledgeBaseId?: string;
}

/** Counts unconnected nodes too, since one can be tried alone or wired in later. */
export function reachOf(flows: Flow[], base: string): Reach {
  const reach: Reach = {
    origins: new Set(),
    openEnded: new Set(),
    connections: new Set(),
    credentials: new Set(),
    bases: new Set(),
  };
  for (const node of flows.flatMap(({ nodes }) => nodes)) {
    const config: Outward = prepareNode(node, kinds).config ?? {};
    const origins = config.url ? possibleOrigins(config.url, base) : [];
    if (origins.length > 1 || (config.url?.references.length && !origins[0])) reach.openEnded.add(node.name);
    else if (origins[0]) reach.origins.add(origins[0]);
    for (const name of credentialsOf(node)) reach.credentials.add(name);
    if (config.systemPrompt) reach.connections.add(config.connection ?? '');
    if (config.knowledgeBaseId) reach.bases.add(config.knowledgeBaseId);
  }
  return reach;
}

/** The ways in which more text could still change a URL's host. */
const continuations = ['', '.a', '@a', '/a', '//a', '://a'];

/** One origin if the text before the first reference settles it. The URL parser decides, as it will in the run. */
function possibleOrigins({ tree, references }: Template, base: string): (string | undefined)[] {
  const first = tree.type === 'text' ? tree.parts[0] : tree.type === 'literal' ? tree.value : '';
  const start = typeof first === 'string' ? first : '';
  if (references.length === 0 && !start.trim()) return [];
  const urls = references.length === 0 ? [start] : continuations.map((more) => start + more);
  return [
    ...new Set(urls.map((url) => (URL.canParse(url.trim(), base) ? new URL(url.trim(), base).origin : undefined))),
  ];
}
