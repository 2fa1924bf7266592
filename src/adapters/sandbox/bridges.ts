import { cached } from '../../core/cached.ts';
import { hmac } from '@noble/hashes/hmac.js';
import { sha1 } from '@noble/hashes/legacy.js';
import { sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import type { Region } from '../../core/engine/host.ts';
import { intlMethods, urlParts } from './bridged.ts';
import type { EntropySource } from './entropy.ts';
import { Zone } from './zone.ts';

/** Takes and gives only JSON, so no object of the host ever reaches a script. */
export type Bridge = (...values: never[]) => unknown;

type Methods = Record<string, (...values: unknown[]) => unknown>;

const intlKinds = Object.keys(intlMethods);
const hashes = { 'SHA-1': sha1, 'SHA-256': sha256, 'SHA-384': sha384, 'SHA-512': sha512 };

/** Making a formatter costs a hundred times more than using one. They hold no state, so scripts can share them. */
const formatters = new Map<string, Methods>();

function allowed<Name extends string>(name: Name, names: string[]): Name {
  if (!names.includes(name)) throw new TypeError(`${name} is not available`);
  return name;
}

/** The region's locale comes last, where `Intl` would fall back on the machine's. */
function localesIn({ locale }: Region, asked: string | string[] | null | undefined): string[] {
  return [asked ?? [], locale ?? []].flat();
}

function formatter(kind: string, settings: string, region: Region): Methods {
  const key = `${allowed(kind, intlKinds)} ${region.timeZone} ${region.locale} ${settings}`;
  return cached(formatters, key, () => {
    if (formatters.size >= 100) formatters.clear();
    const [locales, options] = JSON.parse(settings) as [string[] | null, object | null];
    return Reflect.construct(Intl[kind as 'Collator'], [
      localesIn(region, locales),
      { timeZone: region.timeZone, ...options },
    ]);
  });
}

/** The guest wraps numbers that JSON cannot hold. */
function revive(value: { number?: string; bigint?: string } | null): unknown {
  if (value?.number) return Number(value.number);
  return value?.bigint ? BigInt(value.bigint) : value;
}

/** What QuickJS lacks and the host can compute without touching the world. One set serves one call. */
export function createBridges(region: Region = {}, entropy: EntropySource): Record<string, Bridge> {
  const zone = new Zone(region.timeZone);
  const decoders: TextDecoder[] = [];
  return {
    intl: (kind: string, settings: string, method: string, values: never[]) => {
      const result = formatter(kind, settings, region)[allowed(method, ['resolvedOptions', ...intlMethods[kind]!])]!(
        ...values.map(revive),
      );
      // A list is made of the script's own texts, which a recording need not hold.
      if (typeof result === 'string' && kind !== 'ListFormat')
        return entropy.wording([region.timeZone, region.locale, kind, settings, method, values], result);
      if (method !== 'segment') return result;
      return Array.from(result as Intl.Segments, ({ segment, index, isWordLike }) => ({ segment, index, isWordLike }));
    },
    compare: (settings: string, a: string, b: string) => formatter('Collator', settings, region).compare!(a, b),
    supportedLocales: (kind: 'Collator', locales: string[]) =>
      Intl[allowed(kind, intlKinds)].supportedLocalesOf(locales),
    canonicalLocales: (locales: string[]) => Intl.getCanonicalLocales(locales),
    supportedValues: (key: 'currency') => Intl.supportedValuesOf(key),
    parseDate: (text: string) => zone.parse(text),
    zoneOffset: (time: number) => zone.offsetAt(time),
    // JSON has turned NaN into null.
    fromWallTime: (wall: number | null) => zone.timeOf(wall ?? NaN),
    upperCase: (text: string, locales?: string[]) => text.toLocaleUpperCase(localesIn(region, locales)),
    lowerCase: (text: string, locales?: string[]) => text.toLocaleLowerCase(localesIn(region, locales)),
    url: (href: string, base: string | null, change?: [part: string, value: string]) => {
      const parsed = new URL(href, base ?? undefined);
      if (change) Reflect.set(parsed, allowed(change[0], urlParts), change[1]);
      return Object.fromEntries(urlParts.map((part) => [part, parsed[part as 'href']]));
    },
    parseQuery: (query: string) => [...new URLSearchParams(query)],
    writeQuery: (pairs: string[][]) => new URLSearchParams(pairs).toString(),
    atob: (text: string) => atob(text),
    btoa: (text: string) => btoa(text),
    hash: (name: keyof typeof hashes, data: number[], key?: number[]) => {
      const hash = hashes[allowed(name, Object.keys(hashes))];
      return [...(key ? hmac(hash, Uint8Array.from(key), Uint8Array.from(data)) : hash(Uint8Array.from(data)))];
    },
    decoder: (label: string, options: TextDecoderOptions) => {
      const decoder = new TextDecoder(label, options);
      return { id: decoders.push(decoder) - 1, encoding: decoder.encoding };
    },
    decode: (id: number, bytes: number[], stream: boolean) => decoders[id]?.decode(Uint8Array.from(bytes), { stream }),
  };
}
