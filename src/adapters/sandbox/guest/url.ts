import { urlParts } from '../bridged.ts';
import type { Ask } from './ask.ts';

type Pair = [name: string, value: string];

export function createUrls(ask: Ask): Record<string, unknown> {
  // A URL and its searchParams keep each other up to date through these.
  const owners = new WeakMap<URLSearchParams, URL>();
  let refill: (params: URLSearchParams, query: string) => void;

  class URLSearchParams {
    #pairs: Pair[] = [];

    static {
      refill = (params, query) => (params.#pairs = ask('parseQuery', query));
    }

    constructor(init?: string | object | null) {
      if (typeof init !== 'object' || init === null) refill(this, String(init ?? ''));
      else {
        const pairs: unknown[][] = Symbol.iterator in init ? Array.from(init as Iterable<Pair>) : Object.entries(init);
        this.#pairs = pairs.map(([name, value]) => [String(name), String(value)]);
      }
    }

    #change(pairs: Pair[]): void {
      this.#pairs = pairs;
      const owner = owners.get(this);
      if (owner) owner.search = this.toString();
    }

    #matcher(name: unknown, value?: string | number): (pair: Pair) => boolean {
      return (pair) => pair[0] === String(name) && (value === undefined || pair[1] === String(value));
    }

    get size(): number {
      return this.#pairs.length;
    }
    get(name: unknown): string | null {
      return this.getAll(name)[0] ?? null;
    }
    getAll(name: unknown): string[] {
      return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]);
    }
    has(name: unknown, value?: string): boolean {
      return this.#pairs.some(this.#matcher(name, value));
    }
    append(name: unknown, value: unknown): void {
      this.#pairs.push([String(name), String(value)]);
      this.#change(this.#pairs);
    }
    delete(name: unknown, value?: string): void {
      const matches = this.#matcher(name, value);
      this.#change(this.#pairs.filter((pair) => !matches(pair)));
    }
    set(name: unknown, value: unknown): void {
      const matches = this.#matcher(name);
      const first = this.#pairs.find(matches);
      if (!first) return this.append(name, value);
      first[1] = String(value);
      this.#change(this.#pairs.filter((pair) => pair === first || !matches(pair)));
    }
    sort(): void {
      this.#change(this.#pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b))));
    }
    forEach(visit: (...values: unknown[]) => void, self: unknown): void {
      for (const [name, value] of this) visit.call(self, value, name, this);
    }
    entries(): Iterator<Pair> {
      return this.#pairs.map((pair): Pair => [...pair]).values();
    }
    keys(): Iterator<string> {
      return this.#pairs.map(([name]) => name).values();
    }
    values(): Iterator<string> {
      return this.#pairs.map(([, value]) => value).values();
    }
    [Symbol.iterator](): Iterator<Pair> {
      return this.entries();
    }
    toString(): string {
      return ask('writeQuery', this.#pairs);
    }
  }

  class URL {
    declare href: string;
    declare search: string;
    #parts: Record<string, string>;
    #params?: URLSearchParams;

    static {
      for (const part of urlParts) {
        Object.defineProperty(this.prototype, part, {
          get(this: URL) {
            return this.#parts[part];
          },
          set(this: URL, value: unknown) {
            this.#parts = ask('url', this.href, null, [part, String(value)]);
            if (this.#params) refill(this.#params, this.search);
          },
        });
      }
    }

    static parse(url: unknown, base?: string): URL | null {
      try {
        return new URL(url, base);
      } catch {
        return null;
      }
    }
    static canParse(url: unknown, base?: string): boolean {
      return URL.parse(url, base) !== null;
    }

    constructor(url: unknown, base?: string) {
      this.#parts = ask('url', String(url), base === undefined ? null : String(base));
    }

    get searchParams(): URLSearchParams {
      owners.set((this.#params ??= new URLSearchParams(this.search)), this);
      return this.#params;
    }
    toString(): string {
      return this.href;
    }
    toJSON(): string {
      return this.href;
    }
  }

  return { URL, URLSearchParams };
}
