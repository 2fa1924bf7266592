export default (ask) => {
  // A URL and its searchParams keep each other up to date through these.
  const owners = new WeakMap();
  let refill;

  class URLSearchParams {
    #pairs;

    static {
      refill = (params, query) => (params.#pairs = ask('parseQuery', query));
    }

    constructor(init = '') {
      if (Object(init) !== init) refill(this, String(init ?? ''));
      else {
        const pairs = Symbol.iterator in init ? Array.from(init) : Object.entries(init);
        this.#pairs = pairs.map(([name, value]) => [String(name), String(value)]);
      }
    }

    #change(pairs) {
      this.#pairs = pairs;
      if (owners.has(this)) owners.get(this).search = this.toString();
    }

    #matcher(name, value) {
      return (pair) => pair[0] === String(name) && (value === undefined || pair[1] === String(value));
    }

    get size() {
      return this.#pairs.length;
    }
    get(name) {
      return this.getAll(name)[0] ?? null;
    }
    getAll(name) {
      return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]);
    }
    has(name, value) {
      return this.#pairs.some(this.#matcher(name, value));
    }
    append(name, value) {
      this.#pairs.push([String(name), String(value)]);
      this.#change(this.#pairs);
    }
    delete(name, value) {
      const matches = this.#matcher(name, value);
      this.#change(this.#pairs.filter((pair) => !matches(pair)));
    }
    set(name, value) {
      const matches = this.#matcher(name);
      const first = this.#pairs.find(matches);
      if (!first) return this.append(name, value);
      first[1] = String(value);
      this.#change(this.#pairs.filter((pair) => pair === first || !matches(pair)));
    }
    sort() {
      this.#change(this.#pairs.sort(([a], [b]) => (a < b ? -1 : Number(a > b))));
    }
    forEach(visit, self) {
      for (const [name, value] of this) visit.call(self, value, name, this);
    }
    entries() {
      return this.#pairs.map((pair) => [...pair]).values();
    }
    keys() {
      return this.entries().map(([name]) => name);
    }
    values() {
      return this.entries().map(([, value]) => value);
    }
    [Symbol.iterator]() {
      return this.entries();
    }
    toString() {
      return ask('writeQuery', this.#pairs);
    }
  }

  class URL {
    #parts;
    #params;

    static {
      for (const part of Object.keys(ask('url', 'about:blank', null))) {
        Object.defineProperty(this.prototype, part, {
          get() {
            return this.#parts[part];
          },
          set(value) {
            this.#parts = ask('url', this.href, null, [part, String(value)]);
            if (this.#params) refill(this.#params, this.search);
          },
        });
      }
    }

    static parse(url, base) {
      try {
        return new URL(url, base);
      } catch {
        return null;
      }
    }
    static canParse(url, base) {
      return URL.parse(url, base) !== null;
    }

    constructor(url, base) {
      this.#parts = ask('url', String(url), base === undefined ? null : String(base));
    }

    get searchParams() {
      owners.set((this.#params ??= new URLSearchParams(this.search)), this);
      return this.#params;
    }
    toString() {
      return this.href;
    }
    toJSON() {
      return this.href;
    }
  }

  return { URL, URLSearchParams };
};
