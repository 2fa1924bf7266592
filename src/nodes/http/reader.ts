import type { NodeContext, Call } from '../../core/engine/kind.ts';
import { withBigInts } from '../../core/integers.ts';
import { formatTarget, reads, type Reference } from '../../core/references/parse.ts';
import { resolveReference, type Scope, wholeReference } from '../../core/references/resolve.ts';
import type { Tree } from '../../core/references/template.ts';
import { asText, hasSlot, joined, outline, Slotted, type Value, type ValueObject } from './pieces.ts';

export type Read = (reference: Reference) => Value;

/** Gives the values that go into one request, and notes whether a secret was removed from any. */
export class Reader {
  /** The first value that holds a redaction. */
  redacted: string | undefined;

  constructor(private readonly context: NodeContext) {}

  readonly read: Read = (reference) => {
    if (reads(reference, 'credentials')) return slotFor(reference);
    const { context } = this;
    const value = resolveReference(reference, context);
    const fromTrigger = context.plan.nodeOf(reference)?.kind?.trigger !== undefined;
    if (context.redactions.holdsOne(value, fromTrigger)) this.redacted ??= `{{${formatTarget(reference)}}}`;
    return withBigInts(value, context.integersOf(reference)) as Value;
  };

  /** For a call's arguments of these names, which are about to be sent. */
  noteRedacted(call: Call, names: string[]): void {
    this.redacted ??= names.find((name) => this.context.redactions.holdsOne([name, call.arguments[name]]));
  }

  /** A call's arguments of these names. */
  arguments(call: Call, names: string[]): ValueObject {
    this.noteRedacted(call, names);
    const values = withBigInts(call.arguments, this.context.sentIntegers) as ValueObject;
    return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
  }
}

/** Reads references outside a run, from the values that the editor knows. */
export function readFrom(scope: Scope): Read {
  return (reference) => (reads(reference, 'credentials') ? slotFor(reference) : resolveReference(reference, scope));
}

export function slotFor({ path }: Reference): Slotted {
  return new Slotted([{ credential: String(path[0]), escapes: [] }]);
}

export function readTree(tree: Tree, read: Read): Value {
  if (tree.type === 'literal') return tree.value;
  if (tree.type === 'list') return tree.items.map((item) => readTree(item, read));
  if (tree.type === 'object') return Object.fromEntries(tree.entries.map(([key, item]) => [key, readTree(item, read)]));
  const whole = wholeReference(tree);
  if (whole) return read(whole);
  const pieces = joined(tree.parts.map((part) => (typeof part === 'string' ? [part] : asText(read(part)))));
  return hasSlot(pieces) ? new Slotted(pieces) : outline(pieces);
}
