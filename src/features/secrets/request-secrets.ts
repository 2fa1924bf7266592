import { credentialName, originOf, type NewCredential } from '../../adapters/secrets/new-credential.ts';
import { replaceSuspects, type Suspect } from '../../adapters/secrets/suspects.ts';
import type { CredentialRef } from '../../core/engine/host.ts';
import { requestPartAt } from '../../core/flow/resources.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { valueAt } from '../../core/json-path.ts';
import { toText, tryParseJson } from '../../core/json.ts';
import { parseText } from '../../core/references/parse.ts';
import { percentDecoded } from '../../core/text.ts';
import { kinds } from '../../nodes/kinds.ts';
import { withResources, writtenResource } from '../../nodes/resources.ts';
import { placedCredential } from '../../workspace/settings/credential-uses.ts';

/** The credential that could stand for a suspect, whose path starts at the node. Unset where none can. */
export function credentialFor(node: FlowNode, suspect: Suspect): NewCredential | undefined {
  const { path, start, end, value, label, form, inKey } = suspect;
  const part = requestPartAt(kinds.get(node.kind), path);
  if (!part || inKey) return undefined;
  const text = toText(valueAt(node, path));
  const written = text.slice(start, end);
  // A secret inside base64, or inside a reference's fallback, cannot be swapped for a slot.
  const isPlain = [written, percentDecoded(written), tryParseJson(`"${written}"`)].includes(value);
  const inReference = parseText(text).parts.some(
    (each) => typeof each !== 'string' && each.start < end && start < each.end,
  );
  const inHost = part === 'url' && /^\s*\w+:\/\/[^/?#]*$/.test(text.slice(0, start));
  if (!isPlain || inReference || (inHost && (form !== 'login' || writtenResource(node, 'credential'))))
    return undefined;

  const origin = originOf(toText(writtenResource(node, 'url')).trim());
  const suffix = /^authorization$/i.test(label) ? '' : label.toLowerCase().replace(/^x-/, '');
  const name = `${credentialName(origin)} ${suffix}`.trim().replace(/\W+/g, '_').replace(/_$/, '');
  let placement: Omit<CredentialRef, 'name'> = { type: inHost ? 'basic' : 'bearer' };
  if (part === 'headers' && start === 0) placement = { type: 'header', key: String(path[2]) };
  if ((part === 'query' || part === 'url') && label) placement = { type: 'query', key: label };
  return { credential: { name, ...placement }, value, origin };
}

/** No slot may stand before a host, so a URL's `user:password@` becomes the node's own credential. */
function isLogin({ form, path }: Suspect, node: FlowNode): boolean {
  return (
    form === 'login' &&
    requestPartAt(kinds.get(node.kind), path) === 'url' &&
    /^\s*\w+:\/\/[^/?#]*@/.test(toText(writtenResource(node, 'url')))
  );
}

/** The node with credentials, or other text, in the places of some of its suspects. */
export function withReplacements(
  node: FlowNode,
  replaced: ReadonlyMap<Suspect, { credential: string } | string>,
): FlowNode {
  const texts = new Map<Suspect, string>();
  let login: string | undefined;
  for (const [suspect, replacement] of replaced) {
    if (typeof replacement === 'string') texts.set(suspect, replacement);
    else if (!isLogin(suspect, node)) texts.set(suspect, placedCredential(replacement.credential));
    else {
      login = replacement.credential;
      texts.set({ ...suspect, end: suspect.end + '@'.length }, '');
    }
  }
  const next = replaceSuspects(node, [...texts.keys()], (suspect) => texts.get(suspect)!);
  return login ? withResources(next, { credential: { name: login, type: 'basic' } }) : next;
}
