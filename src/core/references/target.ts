import type { Json, Path } from '../json.ts';

export interface Target {
  /** A node's id or name, `inputs`, `caller` or `credentials`. */
  root: string;
  byName: boolean;
  path: Path;
  /** The places in `path` that are read with `?.`. Inside an expression, what follows the path counts too. */
  optional?: number[];
}

export interface Reference extends Target {
  /** Inside an expression, null stands for whatever is right of the `??`. */
  fallback: Json | undefined;
  /** Offsets of the whole reference in its text, and of the target inside it. */
  start: number;
  end: number;
  targetStart: number;
  targetEnd: number;
  /** Set for a path inside an expression. */
  inner?: {
    /** The whole expression, with its braces. */
    source: string;
    /** Its root is a JavaScript global, unless a node has that id. */
    global: boolean;
    /** It is a property's name too, as in `{ order }`. */
    shorthand: boolean;
    /** The names that the expression's own functions give a meaning at this place. */
    locals: ReadonlySet<string>;
  };
}

export const identifier = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
const identifierPattern = new RegExp(`^${identifier}$`, 'u');

/** A credential stands alone in its braces, so its name need be no identifier. */
export const credentialKey = String.raw`[\p{L}\p{M}\p{N}_$-]+`;
const credentialPattern = new RegExp(`^${credentialKey}$`, 'u');

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

export const valueWords = words('true false null undefined this');

/** The keywords that a list may follow, as in `typeof []`. */
export const leadingWords = words('await case const delete do else extends let new return throw typeof var void yield');

export const keywords = new Set([
  ...leadingWords,
  ...words(`break catch class continue debugger default enum export finally for function if implements import in
    instanceof interface package private protected public static super switch try while with`),
]);

/** What an expression finds in the sandbox. */
export const globals = words(`$now AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean DataView
  Date Error Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl Iterator JSON Map Math NaN
  Number Object Promise Proxy RangeError Reflect RegExp Set String Symbol SyntaxError TextDecoder TextEncoder TypeError
  URL URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakSet arguments atob btoa console
  crypto decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN parseFloat
  parseInt performance structuredClone unescape`);

const reserved = words('inputs caller credentials row');

export function isIdentifier(text: string): boolean {
  return identifierPattern.test(text);
}

/** Whether a reference can name a node by this id, and be sure to mean it. Before a path, `in` or `if` can be no keyword. */
export function isUsableId(id: string): boolean {
  return isIdentifier(id) && ![valueWords, leadingWords, globals, reserved].some((set) => set.has(id));
}

/** A part of a node's output: by the node's id where that can be written, and otherwise by its name. */
export function targetOf({ id, name }: { id: string; name: string }, path: Path = []): Target {
  const byName = !isUsableId(id);
  return { root: byName ? name : id, byName, path };
}

/** The text that parses to this target, without braces. */
export function formatTarget({ root, byName, path, optional }: Target): string {
  const steps = path.map((key, depth) => {
    const mark = optional?.includes(depth) ? '?.' : '';
    const isPlain = root === 'credentials' && !byName ? (text: string) => credentialPattern.test(text) : isIdentifier;
    if (typeof key === 'string' && isPlain(key)) return (mark || '.') + key;
    return `${mark}[${typeof key === 'number' && Number.isSafeInteger(key) ? key : quote(String(key), '"')}]`;
  });
  return (byName ? `$(${quote(root, "'")})` : root) + steps.join('');
}

function quote(text: string, mark: string): string {
  return mark + text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`).replaceAll('\n', '\\n') + mark;
}

/** Whether a reference reads `inputs`, `caller` or `credentials`, which are not nodes. */
export function reads(target: Target, root: 'inputs' | 'caller' | 'credentials'): boolean {
  return !target.byName && target.root === root;
}

/** Whether the part at this place in the path may be missing: it stands left of `??`, or next to a `?.`. */
export function mayLack({ fallback, optional }: Pick<Reference, 'fallback' | 'optional'>, depth: number): boolean {
  return fallback !== undefined || (optional?.some((place) => place === depth || place === depth + 1) ?? false);
}

/** Text as a flow must write it, so that its braces open no reference. */
export function literalText(text: string): string {
  return text.replace(/\{{2,}/g, '{{ "$&" }}');
}

/** A path as it is written in code, such as `items[0].name`. */
export function describePlace(path: Path): string {
  return formatTarget({ root: '', byName: false, path }).replace(/^\./, '');
}
