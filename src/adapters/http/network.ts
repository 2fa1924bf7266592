import { FlowError } from '../../core/failure.ts';
import { errors } from './errors.ts';

/** What HTTP and MCP requests need from a Host. */
export type Network = {
  /** What a relative URL resolves against: the page's base, or a `file:` folder that `fetch` serves. */
  base: URL;
  /** A basic credential's value is `user:password`. */
  credential(name: string): { value: string; origins: string[] } | undefined;
  /** Every value that must never appear in a result. */
  secrets(): string[];
  /** The user's own address that stands in for an origin. The path and query are added to it. */
  relay?(origin: string): string | undefined;
  fetch?: typeof fetch;
};

function isWeb(url: URL): boolean {
  return url.protocol === 'https:' || url.protocol === 'http:';
}

export function resolveUrl({ base }: Network, written: string): URL {
  const url = written.trim() && URL.canParse(written, base) ? new URL(written, base) : undefined;
  const packaged = !URL.canParse(written) && url?.href.startsWith(new URL('.', base).href);
  if (!url || !(isWeb(url) || packaged)) throw new FlowError(errors.badUrl({ url: written }));
  if (url.username || url.password) throw new FlowError(errors.passwordInUrl({ origin: url.origin }));
  return url;
}

export function throughRelay(network: Network, url: URL): URL {
  const relay = isWeb(url) && network.relay?.(url.origin);
  if (!relay) return url;
  if (!URL.canParse(relay) || !isWeb(new URL(relay))) throw new FlowError(errors.badRelay({ origin: url.origin }));
  return new URL(new URL(relay).href.replace(/\/$/, '') + url.pathname + url.search);
}
