type Method = (this: never, ...given: never[]) => unknown;

function supply(target: object, name: string, value: Method): void {
  if (!(name in target)) Object.defineProperty(target, name, { value, writable: true, configurable: true });
}

/** Adds the built-ins that pdf.js uses, that Node 20 lacks and that unpdf does not add. Only a reading thread gets them. */
export function addMissingBuiltIns(): void {
  const iterators: object = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
  supply(
    globalThis,
    'Iterator',
    Object.assign(function () {}, { prototype: iterators }),
  );
  // Through arrays, which is right for the short, finite iterators that pdf.js has.
  for (const name of ['some', 'every', 'find', 'reduce', 'forEach', 'map', 'filter', 'flatMap'] as const) {
    supply(iterators, name, function (this: Iterable<unknown>, ...given: unknown[]) {
      const result = Reflect.apply(Array.prototype[name], [...this], given);
      return /map|filter/i.test(name) ? result.values() : result;
    });
  }
  supply(iterators, 'toArray', function (this: Iterable<unknown>) {
    return [...this];
  });
  supply(Set.prototype, 'intersection', function (this: Set<unknown>, other: Set<unknown>) {
    return new Set([...this].filter((item) => other.has(item)));
  });
  supply(
    ArrayBuffer.prototype,
    'transferToFixedLength',
    function (this: ArrayBuffer, length: number = this.byteLength) {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
  );
}
