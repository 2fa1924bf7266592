import type { NodeContext, Call } from '../../core/engine/kind.ts';
import type { FileValue } from '../../core/files/file.ts';
import { withBigInts } from '../../core/integers.ts';
import type { Json } from '../../core/json.ts';
import {
  isExpression,
  isReference,
  quote,
  reads,
  type Placeholder,
  type Reference,
} from '../../core/references/parse.ts';
import { peek, resolvePlaceholder, type Scope, wholePlaceholder } from '../../core/references/resolve.ts';
import type { Tree } from '../../core/references/template.ts';
import { asText, hasSlot, joined, outline, Slotted, type Value, type ValueObject } from './pieces.ts';

export type Read = (placeholder: Placeholder) => Value;

/** Gives the values that go into one request, and notes whether a secret was removed from any. */
export class Reader {
  /** The first value that holds a redaction. */
  redacted: string | undefined;
  /** The files among the values. */
  readonly files: FileValue[] = [];

  constructor(private readonly context: NodeContext) {}

  readonly read: Read = (placeholder) => {
    if (isCredential(placeholder)) return slotFor(placeholder);
    const { context } = this;
    const value = resolvePlaceholder(placeholder, context);
    this.files.push(...context.files.heldIn(value));
    if (this.isRedacted(placeholder, value)) this.redacted ??= quote(placeholder);
    return withBigInts(value, context.integersOf(placeholder)) as Value;
  };

  private isRedacted(placeholder: Placeholder, value: Json): boolean {
    const { context } = this;
    if (!isExpression(placeholder))
      return context.redactions.holdsOne(value, context.plan.nodeOf(placeholder)?.kind?.trigger !== undefined);
    // An expression may encode or cut a text, so that its result no longer shows the mark.
    return (
      context.redactions.holdsOne(value) ||
      placeholder.paths.some((path) => {
        const part = peek(path, context);
        return typeof part === 'string' && this.isRedacted(path, part);
      })
    );
  }

  /** For a call's arguments of these names, which are about to be sent. */
  noteRedacted(call: Call, names: string[]): void {
    this.redacted ??= names.find((name) => this.context.redactions.holdsOne([name, call.arguments[name]]));
  }

  /** A call's arguments of these names. */
  arguments(call: Call, names: string[]): ValueObject {
    this.noteRedacted(call, names);
    this.files.push(...this.context.files.heldIn(names.map((name) => call.arguments[name])));
    const values = withBigInts(call.arguments, this.context.sentIntegers) as ValueObject;
    return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
  }
}

/** Reads references outside a run, from the values that the editor knows. */
export function readFrom(scope: Scope): Read {
  return (placeholder) => (isCredential(placeholder) ? slotFor(placeholder) : resolvePlaceholder(placeholder, scope));
}

export function isCredential(placeholder: Placeholder): placeholder is Reference & { root: 'credentials' } {
  return isReference(placeholder) && reads(placeholder, 'credentials');
}

export function slotFor({ path }: Reference): Slotted {
  return new Slotted([{ credential: String(path[0]), escapes: [] }]);
}

export function readTree(tree: Tree, read: Read): Value {
  if (tree.type === 'literal') return tree.value;
  if (tree.type === 'list') return tree.items.map((item) => readTree(item, read));
  if (tree.type === 'object') return Object.fromEntries(tree.entries.map(([key, item]) => [key, readTree(item, read)]));
  const whole = wholePlaceholder(tree);
  if (whole) return read(whole);
  const pieces = joined(tree.parts.map((part) => (typeof part === 'string' ? [part] : asText(read(part)))));
  return hasSlot(pieces) ? new Slotted(pieces) : outline(pieces);
}
