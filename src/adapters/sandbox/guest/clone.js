export default () => {
  function shell(value, copy) {
    if (Array.isArray(value)) return Object.assign([], { length: value.length });
    if (value instanceof Map) return new Map();
    if (value instanceof Set) return new Set();
    if (value instanceof Date || value instanceof RegExp) return new value.constructor(value);
    if (value instanceof Error) return new (globalThis[value.name] ?? Error)(value.message);
    if (value instanceof ArrayBuffer) return value.slice(0);
    if (!ArrayBuffer.isView(value)) return {};
    return new value.constructor(copy(value.buffer), value.byteOffset, value.length ?? value.byteLength);
  }

  function structuredClone(original) {
    const copies = new Map();
    function copy(value) {
      if (typeof value === 'function' || typeof value === 'symbol' || value instanceof Promise) {
        throw new DOMException(`${String(value)} could not be cloned`, 'DataCloneError');
      }
      if (Object(value) !== value) return value;
      if (copies.has(value)) return copies.get(value);
      const result = shell(value, copy);
      copies.set(value, result);
      if (value instanceof Map) for (const [key, item] of value) result.set(copy(key), copy(item));
      else if (value instanceof Set) for (const item of value) result.add(copy(item));
      else if (!ArrayBuffer.isView(value)) {
        // Defined rather than assigned, so that a key named __proto__ stays a key.
        for (const [key, item] of Object.entries(value)) {
          Object.defineProperty(result, key, {
            value: copy(item),
            writable: true,
            enumerable: true,
            configurable: true,
          });
        }
      }
      return result;
    }
    return copy(original);
  }

  return { structuredClone };
};
