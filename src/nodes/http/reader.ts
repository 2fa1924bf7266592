import type { NodeContext } from '../../core/engine/kind.ts';
import { valueAt, withValueAt } from '../../core/json-path.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { formatTarget, reads, type Reference } from '../../core/references/parse.ts';
import { resolveReference, type Scope } from '../../core/references/resolve.ts';
import type { Tree } from '../../core/references/template.ts';
import { asText, hasSlot, joined, outline, Slotted, type Value, type ValueObject } from './pieces.ts';

export type Read = (reference: Reference) => Value;

/** Gives the values that go into one request, and notes whether a secret was removed from any. */
export class Reader {
  /** The first value that holds a redaction. */
  redacted: string | undefined;
  private readonly context: NodeContext;
  private readonly inputs: JsonObject;
  private readonly scope: Scope;

  constructor(context: NodeContext) {
    this.context = context;
    // A BigInt is no JSON, but a reference only hands it on.
    this.inputs = (context.call?.integers ?? []).reduce(
      (inputs, path) => withValueAt(inputs, path, BigInt(valueAt(inputs, path) as string) as unknown as Json),
      context.inputs,
    );
    this.scope = { rootOf: (target) => (reads(target, 'inputs') ? this.inputs : context.rootOf(target)) };
  }

  readonly read: Read = (reference) => {
    if (reads(reference, 'credentials')) return slotFor(reference);
    const value = resolveReference(reference, this.scope);
    const fromTrigger = this.context.plan.nodeOf(reference)?.kind?.trigger !== undefined;
    if (this.context.redactions.holdsOne(value, fromTrigger)) this.redacted ??= `{{${formatTarget(reference)}}}`;
    return value;
  };

  /** Those of the call's arguments. */
  arguments(names: string[]): ValueObject {
    const values = names.map((name) => [name, this.inputs[name]!] as const);
    this.redacted ??= values.find((entry) => this.context.redactions.holdsOne(entry))?.[0];
    return Object.fromEntries(values);
  }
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

/** The reference that is all of a text. */
export function wholeReference(tree: Tree): Reference | undefined {
  const [first, ...rest] = tree.type === 'text' ? tree.parts : [];
  return typeof first === 'object' && rest.length === 0 ? first : undefined;
}
