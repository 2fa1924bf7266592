type Conversion = [type: { prototype: object }, convert: (value: never) => unknown];

const { stringify } = JSON;
const { isFinite, isSafeInteger } = Number;
const { isArray } = Array;
const { getPrototypeOf } = Object;

/** A part of a result that JSON would leave out, or write as something else. `kind` is its JavaScript name. */
export class Unfit extends Error {
  constructor(
    readonly kind: string,
    readonly path: string,
  ) {
    super();
  }
}

const toList = (items: Iterable<unknown>): unknown[] => [...items];

const conversions: Conversion[] = [
  [Map, fromMap],
  [Set, toList],
  [getPrototypeOf(Uint8Array), toList],
  [ArrayBuffer, (buffer: ArrayBuffer) => toList(new Uint8Array(buffer))],
  [Reflect.get(globalThis, 'Iterator'), toList],
  [BigInt, (big: bigint) => (isSafeInteger(Number(big)) ? Number(big) : String(big))],
  [Number, Number],
  [String, String],
  [Boolean, (boxed: object) => boxed.valueOf()],
  [RegExp, String],
  [Error, (error: Error) => Object.assign({ name: error.name, message: error.message }, error)],
];

/** An object, unless its keys would not survive as text: objects, or 1 beside "1". */
function fromMap(map: Map<string, unknown>): unknown {
  const record = [...map.keys()].every((key) => Object(key) !== key) && Object.fromEntries(map);
  return record && Object.keys(record).length === map.size ? record : [...map];
}

/** What `part` is, if JSON cannot hold it. `part` is what `holder[key]` became through its `toJSON`. */
function unfitKind(part: unknown, holder: Record<string, unknown>, key: string): string | undefined {
  if (part === null) return holder[key] instanceof Date ? 'Invalid Date' : undefined;
  // An object's property reads as undefined either way, but a list's item would become null.
  if (part === undefined) return isArray(holder) ? 'undefined' : undefined;
  if (typeof part === 'number') return String(part);
  if (typeof part !== 'object') return typeof part;
  if (isArray(part) || getPrototypeOf(part) === Object.prototype) return undefined;
  // Such as a Promise or a WeakMap, whose content is in no property.
  return Object.keys(part).length > 0 ? undefined : (Reflect.get(part, Symbol.toStringTag) as string | undefined);
}

function stepTo(key: string, holder: object): string {
  if (isArray(holder)) return `[${key}]`;
  return /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(key) ? `.${key}` : `[${stringify(key)}]`;
}

/** Only for when the script is over, as it changes prototypes. Throws `Unfit`. */
export function toJson(result: unknown): string {
  for (const [{ prototype }, convert] of conversions) {
    (prototype as { toJSON?: unknown }).toJSON ??= function (this: never): unknown {
      return convert(this);
    };
  }
  // The lists and objects that are being written, outermost first, and the key of each.
  const holders: object[] = [];
  const keys: string[] = [];
  return stringify(result, function (this: Record<string, unknown>, key: string, part: unknown): unknown {
    if (typeof part === 'string' || typeof part === 'boolean' || isFinite(part)) return part;
    const depth = holders.lastIndexOf(this) + 1;
    holders.length = depth;
    keys[depth] = key;
    const kind = unfitKind(part, this, key);
    if (kind) throw new Unfit(kind, `result${holders.map((holder, at) => stepTo(keys[at + 1]!, holder)).join('')}`);
    holders[depth] = part as object;
    return part;
  });
}
