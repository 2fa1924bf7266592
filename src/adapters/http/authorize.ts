import { errors as addressErrors } from '../../core/address/errors.ts';
import { toBase64 } from '../../core/base64.ts';
import type { Addressed, Pieces } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { errors as fileErrors } from '../../core/files/errors.ts';
import { isFile } from '../../core/files/file.ts';
import { own } from '../../core/json.ts';
import { escapes } from '../../core/text.ts';
import { credentialVariable } from '../host/needs.ts';
import { errors } from './errors.ts';
import { mayGoTo, resolveUrl, withoutScheme, type Network } from './network.ts';

type Unfilled = Pick<Addressed, 'credential' | 'slots'> & {
  headers: Record<string, string>;
  /** The bytes of the files in the body, by id. */
  contents?: ReadonlyMap<string, Blob>;
};

/** The parts of a request with the values of its credentials in place. `names` are those that it carries. */
export function authorize(
  network: Network,
  written: URL,
  { credential, slots = {}, headers: writtenHeaders, contents }: Unfilled,
): { url: URL; headers: Headers; body: string | Blob | undefined; names: string[] } {
  const names: string[] = [];
  const secretOf = (name: string): string => {
    const stored = network.credential(name);
    if (!stored?.value.trim()) throw new FlowError(errors.noCredential({ name, variable: credentialVariable(name) }));
    if (!mayGoTo(stored.origins, written)) throw new FlowError(errors.wrongOrigin({ name, origin: written.origin }));
    names.push(name);
    return stored.value.trim();
  };
  const fill = (pieces: Pieces): string =>
    pieces.reduce<string>((text, piece) => {
      if (typeof piece === 'string') return text + piece;
      if (isFile(piece)) throw new FlowError(fileErrors.foreign({ name: piece.name }));
      const secret = secretOf(piece.credential);
      const value = /^bearer +$/i.test(text) ? withoutScheme(secret) : secret;
      return text + piece.escapes.reduce((escaped, escape) => escapes[escape](escaped), value);
    }, '');

  const url = slots.url ? resolveUrl(network, fill(slots.url)) : new URL(written);
  if (url.origin !== written.origin) throw new FlowError(addressErrors.badUrl({ url: written.href }));
  const headers = new Headers();
  for (const [name, value] of Object.entries(writtenHeaders)) {
    // Two spellings of one name are one header with both values.
    setHeader(headers, name, fill(own(slots.headers ?? {}, name) ?? [value]), 'append');
  }
  if (credential) {
    const { name, type, key } = credential;
    const secret = secretOf(name);
    if (type === 'bearer') setHeader(headers, 'Authorization', `Bearer ${withoutScheme(secret)}`);
    else if (type === 'basic') setHeader(headers, 'Authorization', basicHeader(secret));
    else if (!key) throw new FlowError(errors.noCredentialKey({ name }));
    else if (type === 'header') setHeader(headers, key, secret);
    else setParameter(url, key, secret);
  }
  const part = (piece: Pieces[number]): string | Blob => (isFile(piece) && contents?.get(piece.id)) || fill([piece]);
  return {
    url,
    headers,
    body: slots.body && (contents?.size ? new Blob(slots.body.map(part)) : fill(slots.body)),
    names,
  };
}

/** Without a colon, the secret is a pasted header, or a key that the API takes as a user with no password. */
function basicHeader(secret: string): string {
  if (secret.includes(':')) return `Basic ${toBase64(secret)}`;
  return /^basic /i.test(secret) ? secret : `Basic ${toBase64(`${secret}:`)}`;
}

// `searchParams` would rewrite the rest of the query, which must go out as written.
function setParameter(url: URL, key: string, value: string): void {
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !new URLSearchParams(pair).has(key));
  url.search = [...others, `${escapes.form(key)}=${escapes.form(value)}`].join('&');
}

function setHeader(headers: Headers, name: string, value: string, how: 'set' | 'append' = 'set'): void {
  try {
    headers[how](name, value);
  } catch {
    throw new FlowError(errors.badHeader({ name }));
  }
}
