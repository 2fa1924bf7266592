import type { CredentialRef } from '../../core/engine/host.ts';
import { own, toText, type JsonObject, listOf } from '../../core/json.ts';
import { literalText } from '../../core/references/target.ts';
import { credentialName } from '../secrets/new-credential.ts';
import { errors } from './errors.ts';
import { writeReference } from './literal.ts';
import { follow, type Reading } from './openapi-schema.ts';

/** Gives the name for a credential, which must not be that of a stored one that serves something else. */
export type NameCredential = (wanted: CredentialRef, origin: string | undefined) => string;

type Carrier = { type: CredentialRef['type']; place: string; key: string };

interface SignIn {
  credentials: CredentialRef[];
  /** The operation's parameters, less those that a credential fills. */
  declared: JsonObject[];
  settings: { credential?: CredentialRef; query: JsonObject; headers: JsonObject };
}

/** The settings that send the credentials which an operation asks for. */
export function signIn(
  reading: Reading,
  operation: JsonObject,
  parameters: JsonObject[],
  origin: string | undefined,
  nameCredential: NameCredential,
): SignIn {
  const { components, securityDefinitions, security } = reading.document;
  const schemes = follow(reading, securityDefinitions ?? follow(reading, components).securitySchemes);
  const carrier = (scheme: string): Carrier | undefined => carrierOf(follow(reading, own(schemes, scheme)));
  const choices = listOf(operation.security ?? security).map((choice) => Object.keys(follow(reading, choice)));
  const worksInPage = (scheme: string): boolean => (carrier(scheme)?.place ?? 'cookie') !== 'cookie';
  // An empty choice means that signing in is optional.
  const choice = choices.find((names) => names.length === 0) ?? choices.find((names) => names.every(worksInPage));
  const carriers = new Map<string, Carrier>();
  const isCarried = (place: string, key: string): boolean =>
    [...carriers.values()].some((other) => other.place === place && other.key.toLowerCase() === key.toLowerCase());
  for (const scheme of choice ?? choices[0] ?? []) {
    const found = carrier(scheme);
    if (found && !isCarried(found.place, found.key)) carriers.set(scheme, found);
    else reading.notes.push(errors.openApiSecurity({ name: scheme }));
  }
  // Against the standard, many documents give the header as a parameter. It is no value for a model to make up.
  const asksForHeader = parameters.some(
    ({ name, in: place }) => place === 'header' && /^authorization$/i.test(toText(name)),
  );
  if (asksForHeader && !isCarried('header', 'Authorization'))
    carriers.set('authorization', { type: 'header', place: 'header', key: 'Authorization' });

  const settings: SignIn['settings'] = { query: {}, headers: {} };
  const cookies: string[] = [];
  const isOnly = new Set([...Object.keys(schemes), ...carriers.keys()]).size === 1;
  // Only the node's own credential can be a bearer or basic one, so those come first.
  const ordered = [...carriers].sort(([, a], [, b]) => Number(a.type === a.place) - Number(b.type === b.place));
  const credentials = ordered.map(([scheme, { type, place, key }]) => {
    const wanted = credentialName(origin) + (isOnly ? '' : `_${scheme.toLowerCase().replace(/[^a-z\d]+/g, '_')}`);
    const how = { type, ...(type === place && { key }) };
    const credential = { name: nameCredential({ name: wanted, ...how }, origin), ...how };
    const reference = writeReference('credentials', [credential.name]);
    if (place === 'cookie') {
      cookies.push(`${literalText(key)}=${reference}`);
      reading.notes.push(errors.openApiCookie({ name: key }));
    } else if (!settings.credential) settings.credential = credential;
    else Object.assign(place === 'query' ? settings.query : settings.headers, { [key]: reference });
    return credential;
  });
  if (cookies.length > 0) settings.headers.Cookie = cookies.join('; ');
  const declared = parameters.filter(({ name, in: place }) => !isCarried(toText(place), toText(name)));
  return { credentials, declared, settings };
}

function carrierOf(scheme: JsonObject): Carrier | undefined {
  const type = toText(scheme.type === 'http' ? scheme.scheme : scheme.type).toLowerCase();
  const [place, key] = [toText(scheme.in), toText(scheme.name)];
  if (type === 'basic') return { type, place: 'header', key: 'Authorization' };
  if (['bearer', 'oauth2', 'openidconnect'].includes(type))
    return { type: 'bearer', place: 'header', key: 'Authorization' };
  if (type !== 'apikey' || !key) return undefined;
  if (place === 'header' || place === 'query') return { type: place, place, key };
  return place === 'cookie' ? { type: 'bearer', place, key } : undefined;
}
