import { intlMethods } from '../bridged.ts';
import type { Ask } from './ask.ts';

type Localize = (value: never, method: string, locales?: unknown, options?: unknown) => string;

/** Wraps the numbers that JSON cannot hold. */
function wrap(value: unknown): unknown {
  if (value instanceof Date) return wrap(value.getTime());
  if (typeof value === 'bigint') return { bigint: String(value) };
  if (Object.is(value, -0)) return { number: '-0' };
  if (value === undefined || (typeof value === 'number' && !Number.isFinite(value))) return { number: String(value) };
  return value instanceof Object && Symbol.iterator in value ? [...(value as Iterable<unknown>)] : value;
}

function settingsOf(locales: unknown, options: unknown): string {
  return JSON.stringify([locales, options]);
}

function call(ask: Ask, kind: string, settings: string, method: string, values: unknown[]): unknown {
  // The present must come from the script's clock, which is recorded.
  const isNow = kind === 'DateTimeFormat' && values[0] === undefined && method.startsWith('format');
  return ask('intl', kind, settings, method, isNow ? [Date.now()] : values.map(wrap));
}

export function createIntl(ask: Ask): Record<string, unknown> {
  const kinds = Object.entries(intlMethods).map(([kind, methods]) => {
    // A plain function, since `Intl.DateTimeFormat()` is often called without `new`.
    function Formatter(locales: unknown, options: unknown): object {
      const settings = settingsOf(locales, options);
      const formatter = Object.create(Formatter.prototype as object) as Record<string, unknown>;
      const resolved = call(ask, kind, settings, 'resolvedOptions', []) as object;
      formatter.resolvedOptions = () => ({ ...resolved });
      for (const method of methods) {
        const count = method.includes('Range') || kind === 'RelativeTimeFormat' ? 2 : 1;
        formatter[method] = (...values: unknown[]) => call(ask, kind, settings, method, values.slice(0, count));
      }
      if (kind === 'Collator') {
        formatter.compare = (a: unknown, b: unknown) => ask('compare', settings, String(a), String(b));
      }
      return formatter;
    }
    Formatter.supportedLocalesOf = (locales = []): string[] => ask('supportedLocales', kind, locales);
    return [kind, Formatter] as const;
  });
  return {
    ...Object.fromEntries(kinds),
    getCanonicalLocales: (locales = []) => ask('canonicalLocales', locales),
    supportedValuesOf: (key: string) => ask('supportedValues', key),
  };
}

const dayParts = {
  shown: ['weekday', 'year', 'month', 'day'],
  usual: { year: 'numeric', month: 'numeric', day: 'numeric' },
};
const timeParts = {
  shown: ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits'],
  usual: { hour: 'numeric', minute: 'numeric', second: 'numeric' },
};

/** What a Date's own method would ask of a formatter. The host's methods would make a new one for every date. */
function dateOptions(method: string, options: Record<string, unknown>): object {
  const groups =
    method === 'toLocaleString' ? [dayParts, timeParts] : [method === 'toLocaleDateString' ? dayParts : timeParts];
  const isSet = (name: string): boolean => options[name] !== undefined;
  if (isSet('dateStyle') || isSet('timeStyle') || groups.some(({ shown }) => shown.some(isSet))) return options;
  return Object.assign(options, ...groups.map(({ usual }) => usual)) as object;
}

/** Replaces the methods that QuickJS has, but in which it ignores the locale. */
export function localizePrototypes(ask: Ask): void {
  const number: Localize = (value: number, _method, locales, options) =>
    call(ask, 'NumberFormat', settingsOf(locales, options), 'format', [value.valueOf()]) as string;
  const list: Localize = (items: (number | undefined)[], _method, locales, options) =>
    items.map((item) => item?.toLocaleString(locales as never, options as never)).join();
  const date: Localize = (when: Date, method, locales, options) =>
    Number.isNaN(when.getTime())
      ? 'Invalid Date'
      : (call(ask, 'DateTimeFormat', settingsOf(locales, dateOptions(method, { ...(options as object) })), 'format', [
          when,
        ]) as string);
  const letters: Localize = (text: string, method, locales) =>
    ask(method === 'toLocaleUpperCase' ? 'upperCase' : 'lowerCase', String(text), locales);
  const localized: [prototype: object, Localize, ...methods: string[]][] = [
    [Number.prototype, number, 'toLocaleString'],
    [BigInt.prototype, number, 'toLocaleString'],
    [Array.prototype, list, 'toLocaleString'],
    [Date.prototype, date, 'toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'],
    [String.prototype, letters, 'toLocaleUpperCase', 'toLocaleLowerCase'],
  ];
  for (const [prototype, localize, ...methods] of localized) {
    for (const method of methods) {
      Reflect.set(prototype, method, function (this: never, locales: unknown, options: unknown) {
        return localize(this, method, locales, options);
      });
    }
  }
  // Kept short, since a sort calls it for every pair.
  String.prototype.localeCompare = function (other: unknown, locales?: unknown, options?: unknown): number {
    return ask('compare', locales || options ? settingsOf(locales, options) : '[]', String(this), String(other));
  };
}
