import type { CredentialRef } from '../../../core/engine/host.ts';
import { valueAt, withValueAt } from '../../../core/json-path.ts';
import { toText, type JsonObject, objectOf } from '../../../core/json.ts';
import { writeReference } from '../../api-import/literal.ts';
import { credentialName, originOf } from '../../secrets/new-credential.ts';
import { findSuspects, replaceSuspects, type Suspect } from '../../secrets/suspects.ts';
import { errors } from '../errors.ts';
import { asText } from '../source.ts';
import type { Step } from '../step.ts';

type Secret = Omit<CredentialRef, 'name'> & { value: string };

/**
 * A request that names a credential for its sign-in setting, and for each value that looks much like a secret.
 * With `computedUrl` the URL goes through a Code node, which cannot hold a credential, so it stays as it is.
 */
export function withCredentials(step: Step, request: JsonObject, computedUrl = false): JsonObject {
  const origin = originOf(toText(request.url));
  const declared = authOf(step);
  let own = declared && register(step, declared, origin);
  const suspects = findSuspects(request).filter(({ strong, inKey }) => strong && !inKey);
  const login = suspects.find(({ path, form }) => path[0] === 'url' && form === 'login');
  if (login && own) step.note(errors.secondLogin());
  else if (login) own = register(step, { type: 'basic', value: login.value }, origin);

  const placed = new Map<Suspect, string>(login ? [[login, '']] : []);
  const moved: Suspect[] = [];
  for (const suspect of suspects) {
    if (suspect === login || (computedUrl && suspect.path[0] === 'url')) continue;
    const carrier = carrierOf(suspect, toText(valueAt(request, suspect.path)));
    const credential = register(step, { type: 'bearer', ...carrier, value: suspect.value }, origin);
    if (carrier && !own) {
      own = credential;
      moved.push(suspect);
    } else placed.set(suspect, writeReference('credentials', [credential.name]));
  }
  let result = replaceSuspects(request, [...placed.keys()], (suspect) => placed.get(suspect)!);
  for (const { path } of moved) result = withValueAt(result, path, undefined);
  if (login) result = { ...result, url: toText(result.url).replace('://@', '://') };
  for (const setting of ['url', 'query', 'headers']) {
    if (toText(result[setting]).includes('[REDACTED]')) step.note(errors.scrubbed({ setting }));
  }
  return own ? { ...result, credential: own } : result;
}

/** How a credential sends a secret that is a whole header or query entry. */
function carrierOf({ path: [place, key], value }: Suspect, text: string): Omit<CredentialRef, 'name'> | undefined {
  if (place !== 'headers' && place !== 'query') return undefined;
  if (text === value) return { type: place === 'query' ? place : 'header', key: String(key) };
  return /^authorization$/i.test(String(key)) && text.replace(/^bearer +/i, '') === value
    ? { type: 'bearer' }
    : undefined;
}

/** Names a secret after its host. Only the same secret, sent the same way, shares a name. */
function register(step: Step, { value: written, ...carrier }: Secret, origin: string | undefined): CredentialRef {
  const { secrets } = step.conversion;
  const value = /\[(REDACTED|MASKED_SECRET)\]|^:?$/.test(written) ? '' : written.replace(/\{\{ "(\{+)" \}\}/g, '$1');
  const id = step.place.id.replaceAll('-', '_');
  const base = origin ? credentialName(origin) : id;
  const isOther = (name: string): boolean => {
    const other = secrets.get(name);
    if (!other) return false;
    const { type, key } = other.credential;
    return other.value !== value || other.origin !== origin || type !== carrier.type || key !== carrier.key;
  };
  let name = base;
  for (let count = 1; isOther(name); count++) name = `${base}_${id}${count > 1 ? `_${count}` : ''}`;
  const credential = { name, ...carrier };
  secrets.set(name, { credential, value, origin });
  step.note(errors.credential({ name }));
  return credential;
}

function authOf(step: Step): Secret | undefined {
  const { token, username, password, keyName, keyValue, addTo } = objectOf(step.node.config.authConfig);
  const type = step.text('authType');
  if (type === 'bearer') return { type, value: asText(token) };
  if (type === 'basic') return { type, value: password ? `${asText(username)}:${asText(password)}` : '' };
  if (type === 'api-key' && asText(keyName))
    return { type: addTo === 'query' ? 'query' : 'header', key: asText(keyName), value: asText(keyValue) };
  if (type && type !== 'none') step.note(errors.ignored({ setting: `authType "${type}"` }));
  return undefined;
}
