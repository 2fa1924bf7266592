type Conversion = [type: { prototype: object }, convert: (value: never) => unknown];

const { stringify } = JSON;

function refuse(reason: string): never {
  throw new TypeError(reason);
}

const toList = (items: Iterable<unknown>): unknown[] => [...items];

const conversions: Conversion[] = [
  [Map, (map: Map<string, unknown>) => ([...map.keys()].some(isReference) ? [...map] : Object.fromEntries(map))],
  [Set, toList],
  [Object.getPrototypeOf(Uint8Array), toList],
  [Reflect.get(globalThis, 'Iterator'), toList],
  [BigInt, (big: bigint) => (Number.isSafeInteger(Number(big)) ? Number(big) : String(big))],
  [RegExp, String],
  [Error, (error: Error) => Object.assign({ name: error.name, message: error.message }, error)],
  [Promise, () => refuse('a Promise without await')],
];

function isReference(value: unknown): boolean {
  return Object(value) === value;
}

/** Only for when the script is over, as it changes prototypes. A replacer function would cost several times as much. */
export function toJson(value: unknown): string {
  if (typeof value === 'function' || typeof value === 'symbol') refuse(`a ${typeof value}`);
  for (const [{ prototype }, convert] of conversions) {
    (prototype as { toJSON?: unknown }).toJSON ??= function (this: never): unknown {
      return convert(this);
    };
  }
  return stringify(value) ?? 'null';
}
