import { hmac } from '@noble/hashes/hmac.js';
import { sha1 } from '@noble/hashes/legacy.js';
import { sha256, sha384, sha512 } from '@noble/hashes/sha2.js';
import { intlMethods, localSetters, urlParts } from './bridged.ts';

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

function formatter(kind: string, settings: string): Methods {
  const key = allowed(kind, intlKinds) + settings;
  if (!formatters.has(key)) {
    if (formatters.size >= 100) formatters.clear();
    const [locales, options] = JSON.parse(settings) as unknown[];
    formatters.set(key, Reflect.construct(Intl[kind as 'Collator'], [locales ?? undefined, options ?? undefined]));
  }
  return formatters.get(key)!;
}

/** The guest wraps numbers that JSON cannot hold. */
function revive(value: { number?: string; bigint?: string } | null): unknown {
  if (value?.number) return Number(value.number);
  return value?.bigint ? BigInt(value.bigint) : value;
}

/** JSON has turned NaN into null. */
function numbers(values: (number | null)[]): [number] {
  return values.map((value) => value ?? NaN) as [number];
}

/** What QuickJS lacks and the host can compute without touching the world. One set serves one call. */
export function createBridges(): Record<string, Bridge> {
  const decoders: TextDecoder[] = [];
  return {
    intl: (kind: string, settings: string, method: string, values: never[]) => {
      const result = formatter(kind, settings)[allowed(method, ['resolvedOptions', ...intlMethods[kind]!])]!(
        ...values.map(revive),
      );
      if (method !== 'segment') return result;
      return Array.from(result as Intl.Segments, ({ segment, index, isWordLike }) => ({ segment, index, isWordLike }));
    },
    compare: (settings: string, a: string, b: string) => formatter('Collator', settings).compare!(a, b),
    supportedLocales: (kind: 'Collator', locales: string[]) =>
      Intl[allowed(kind, intlKinds)].supportedLocalesOf(locales),
    canonicalLocales: (locales: string[]) => Intl.getCanonicalLocales(locales),
    supportedValues: (key: 'currency') => Intl.supportedValuesOf(key),
    parseDate: (text: string) => Date.parse(text),
    localTime: (parts: number[]) => new Date(...numbers(parts)).getTime(),
    setLocalTime: (time: number | null, method: 'setDate', parts: number[]) =>
      new Date(time ?? NaN)[allowed(method, localSetters)](...numbers(parts)),
    upperCase: (text: string, locales?: string[]) => text.toLocaleUpperCase(locales ?? undefined),
    lowerCase: (text: string, locales?: string[]) => text.toLocaleLowerCase(locales ?? undefined),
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
