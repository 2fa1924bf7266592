import { lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { Agent, buildConnector } from 'undici';
import { FlowError } from '../core/failure.ts';
import { errors } from './errors.ts';

/** What is not on the public internet, after IANA's special-purpose registries. */
const ranges = [
  '0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16',
  '198.18.0.0/15 224.0.0.0/3 ::/96 64:ff9b:1::/48 100::/64 2001::/32 2002::/16 fc00::/7 fe80::/9 ff00::/8',
].flatMap((line) => line.split(' '));

const privateAddresses = new BlockList();
for (const [address = '', bits] of ranges.map((range) => range.split('/'))) {
  const isV4 = isIP(address) === 4;
  privateAddresses.addSubnet(address, Number(bits), isV4 ? 'ipv4' : 'ipv6');
  // NAT64 carries an IPv4 address in its last bits. The list itself sees through the mapped form, ::ffff:a.b.c.d.
  if (isV4) privateAddresses.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), 'ipv6');
}

export function isPrivate(address: string): boolean {
  return privateAddresses.check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6');
}

/**
 * A `fetch` that reaches private addresses only at the `allowed` origins. It decides as each socket is opened, so it
 * covers every redirect, and a name cannot resolve to one address for the check and to another for the request.
 */
export function guardedFetch(allowed: readonly string[]): typeof fetch {
  const connectFreely = buildConnector({});
  const dispatcher = new Agent({
    connect(options, done) {
      const { protocol, hostname, port } = options;
      const { origin } = new URL(`${protocol}//${isIP(hostname) === 6 ? `[${hostname}]` : hostname}:${port}`);
      if (allowed.includes(origin)) return connectFreely(options, done);
      const refusal = new FlowError(errors.privateAddress({ origin }));
      if (isIP(hostname) && isPrivate(hostname)) return done(refusal, null);
      const lookUpPublic: LookupFunction = (name, settings, found) =>
        lookup(name, settings, (error, result, family) => {
          const addresses = error ? [] : typeof result === 'string' ? [result] : result.map(({ address }) => address);
          found(error ?? (addresses.some(isPrivate) ? refusal : null), result, family);
        });
      return buildConnector({ lookup: lookUpPublic })(options, done);
    },
  });
  return (url, init) =>
    fetch(url, { ...init, dispatcher } as RequestInit).catch((error: Error) => {
      throw error.cause instanceof FlowError ? error.cause : error;
    });
}
