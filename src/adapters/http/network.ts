import { errors as addressErrors } from '../../core/address/errors.ts';
import { addressFault } from '../../core/address/fault.ts';
import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';

/** What HTTP and MCP requests need from a Host. */
export type Network = {
  /** What a relative URL resolves against: the page's base, or a `file:` folder that `fetch` serves. */
  base: URL;
  /** A basic credential's value is `user:password`. */
  credential(name: string): { value: string; origins: string[] } | undefined;
  /** All of them. What an origin answers loses those that may go to it. */
  credentials(): { value: string; origins: string[] }[];
  /** The user's own address that stands in for an origin. The path and query are added to it. */
  relay?(origin: string): string | undefined;
  /** The user's sign-in to the MCP server at an address. Unset where nobody can sign in. */
  signIn?(address: string): SignIn | undefined;
  fetch?: typeof fetch;
  /** Hands an MCP client's request to the local server of that name. */
  askLocalServer?: (name: string, init: RequestInit) => Promise<Response>;
};

export type SignIn = {
  /** Stays the same when the token is renewed. */
  id: string;
  token: string;
  /** A token in place of this one, which was refused. Undefined if the user must sign in again. */
  renew(): Promise<string | undefined>;
};

export function isWeb(url: URL): boolean {
  return url.protocol === 'https:' || url.protocol === 'http:';
}

export function mayGoTo(origins: readonly string[], { origin, host }: URL): boolean {
  return host !== '' && origins.some((entry) => URL.canParse(entry) && new URL(entry).origin === origin);
}

/** People paste a token together with the word before it. */
export function withoutScheme(token: string): string {
  return token.trim().replace(/^(?:bearer\s+)+/i, '');
}

/** The values of the credentials that may go to a URL's origin. */
export function secretsFor(network: Network, url: URL): string[] {
  return network
    .credentials()
    .filter(({ origins }) => mayGoTo(origins, url))
    .map(({ value }) => withoutScheme(value));
}

export function resolveUrl({ base }: Network, written: string, to: 'http' | 'mcp' = 'http'): URL {
  const fault = addressFault(written, to);
  if (fault) throw new FlowError(fault);
  const url = written.trim() && URL.canParse(written, base) ? new URL(written, base) : undefined;
  const packaged = !URL.canParse(written) && url?.href.startsWith(new URL('.', base).href);
  if (!url || !(isWeb(url) || packaged)) throw new FlowError(addressErrors.badUrl({ url: written }));
  if (url.username || url.password) throw new FlowError(addressErrors.passwordInUrl({ origin: url.origin }));
  return url;
}

export function throughRelay(network: Network, url: URL): URL {
  const relay = isWeb(url) && network.relay?.(url.origin);
  if (!relay) return url;
  if (!URL.canParse(relay) || !isWeb(new URL(relay))) throw new FlowError(errors.badRelay({ origin: url.origin }));
  return new URL(new URL(relay).href.replace(/\/$/, '') + url.pathname + url.search);
}
