import type { Failure } from '../failure.ts';
import { errors } from './errors.ts';

/** The start of an address that names a host, not a file or a folder such as `rates.json` or `v1.0/`. */
const host =
  /^(?:localhost(?=[/?#]|$)|(?:[\w.-]+|\[[\da-f:]+\]):\d+|\d+(?:\.\d+){3}|(?:[\w-]+\.)+(?:[a-z]{2,}\/|(?:com|org|net|io|ai|dev|app|cn)(?=[?#]|$)))/i;

/**
 * What is wrong with an address wherever it is called from. An HTTP node may read a file beside the page, as the
 * templates do. An MCP server is there only if its address starts like a path.
 */
export function addressFault(written: string, to: 'http' | 'mcp'): Failure | undefined {
  const url = written.trim();
  if (host.test(url)) return errors.noScheme({ url });
  if (!/^[a-z][a-z\d+.-]*:/i.test(url)) {
    if (to === 'http' || /^\.{0,2}\//.test(url)) return undefined;
    return /\s/.test(url) ? errors.command({ url }) : errors.noScheme({ url });
  }
  if (!/^https?:/i.test(url) || !URL.canParse(url)) return errors.badUrl({ url });
  const { username, password, origin } = new URL(url);
  return username || password ? errors.passwordInUrl({ origin }) : undefined;
}
