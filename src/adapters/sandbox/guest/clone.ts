type Copy = (value: unknown) => unknown;
type Maker = new (...values: unknown[]) => object;

export function deepCopy(original: unknown): unknown {
  const copies = new Map<object, object>();
  const copy: Copy = (value) => {
    if (typeof value === 'function' || typeof value === 'symbol' || value instanceof Promise) {
      const what = value instanceof Promise ? 'Promise' : typeof value;
      throw Object.assign(new Error(`A ${what} could not be cloned`), { name: 'DataCloneError' });
    }
    if (typeof value !== 'object' || value === null) return value;
    if (!copies.has(value)) {
      const empty = shell(value, copy);
      copies.set(value, empty);
      fill(empty, value, copy);
    }
    return copies.get(value);
  };
  return copy(original);
}

function shell(value: object, copy: Copy): object {
  const Own = value.constructor as Maker;
  if (Array.isArray(value)) return Object.assign([], { length: value.length });
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (value instanceof Date || value instanceof RegExp) return new Own(value);
  if (value instanceof Error) return new ((Reflect.get(globalThis, value.name) ?? Error) as Maker)(value.message);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (!ArrayBuffer.isView(value)) return {};
  return new Own(copy(value.buffer), value.byteOffset, 'length' in value ? value.length : value.byteLength);
}

function fill(result: object, value: object, copy: Copy): void {
  if (value instanceof Map) for (const [key, item] of value) (result as typeof value).set(copy(key), copy(item));
  else if (value instanceof Set) for (const item of value) (result as typeof value).add(copy(item));
  else if (!ArrayBuffer.isView(value)) {
    // Defined rather than assigned, so that a key named __proto__ stays a key.
    for (const [key, item] of Object.entries(value)) {
      Object.defineProperty(result, key, { value: copy(item), writable: true, enumerable: true, configurable: true });
    }
  }
}
