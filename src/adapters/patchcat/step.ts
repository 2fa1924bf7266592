import type { Failure } from '../../core/failure.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { writeReference } from '../api-import/literal.ts';
import type { Conversion } from './conversion.ts';
import type { Body, Place, Stage } from './draft.ts';
import { errors } from './errors.ts';
import { literal, referencesIn, rewrite, type Reference, type Rewritten } from './references.ts';
import { historyInputs, messageInputs } from './run-inputs.ts';
import { asText, type SourceNode } from './source.ts';
import type { View } from './view.ts';

/** What a node can read: its run inputs, and other nodes' outputs. */
export interface Scope {
  /** The run inputs that every node gets. */
  given: string[];
  /** Input nodes' parameters. They are run inputs in a PatchCat chat, so a node that asks for one by name gets it. */
  offered: string[];
  translate(reference: Reference): Rewritten;
}

export type Converted = { body: Body; view: View; ports?: string[] };

/** The inputs that a script visibly reads. */
export function readBy(script: string): string[] {
  const direct = [...script.matchAll(/\binputs(?:\??\.|(?:\?\.)?\[['"])(\w+)/g)].map(([, name = '']) => name);
  const picked = [...script.matchAll(/\{([^{}]*)\}\s*=\s*inputs\b/g)].flatMap(
    ([, names = '']) => names.match(/(?<=(?:^|,)\s{0,20})\w+/g) ?? [],
  );
  return [...new Set([...direct, ...picked])];
}

/** One PatchCat node in one role: a step of the flow, or a copy that an agent, loop or sub-workflow calls. */
export class Step {
  /** Generated nodes that run, in order, before the node itself. */
  readonly chain: string[] = [];

  constructor(
    readonly conversion: Conversion,
    readonly node: SourceNode,
    readonly place: Place,
    readonly scope: Scope,
    /** A called node has no edges, so it must be a single node. */
    readonly called = false,
    readonly callers: SourceNode[] = [],
  ) {}

  /** Its place among the edges. A copy has none. */
  get stage(): Stage | undefined {
    return this.callers.length === 0 ? (this.place as Stage) : undefined;
  }

  note(note: Failure): void {
    this.conversion.note(this.node, note);
  }

  resolve(value: Json): Json {
    return rewrite(value, (reference) => this.scope.translate(reference));
  }

  /** A setting in which PatchCat resolves nothing. */
  verbatim(setting: string): Json {
    const value = this.node.config[setting] ?? '';
    if (referencesIn(value).length > 0) this.note(errors.unresolved({ setting }));
    return literal(value);
  }

  /** An effective input, as a Tabloom value. */
  input(name: string): Json {
    if (Object.hasOwn(this.node.inputs, name)) return this.resolve(this.node.inputs[name] ?? null);
    const reference = { text: '', id: 'global_input', path: [name], fallback: undefined, whole: true };
    const result = this.scope.translate(reference);
    return 'value' in result ? result.value : result.reference;
  }

  /** The first of these names that is an effective input. */
  find(names: string[], offered = true): string | undefined {
    const given = names.find((name) => Object.hasOwn(this.node.inputs, name) || this.scope.given.includes(name));
    return given ?? names.find((name) => offered && this.scope.offered.includes(name));
  }

  /** The effective inputs, with those parameters of input nodes that `wanted` picks. */
  inputs(wanted: (name: string) => boolean = () => false): JsonObject {
    const { given, offered } = this.scope;
    const names = new Set([...given, ...offered.filter(wanted), ...Object.keys(this.node.inputs)]);
    return Object.fromEntries([...names].map((name) => [name, this.input(name)]));
  }

  /** The effective inputs for a script. */
  inputsFor(script: string): JsonObject {
    const words = new Set(script.match(/[\w$]+/g));
    const inputs = this.inputs((name) => (/^[\w$]+$/.test(name) ? words.has(name) : script.includes(name)));
    for (const name of this.stage ? readBy(script) : []) {
      if (Object.hasOwn(inputs, name) || ![...messageInputs, ...historyInputs].includes(name)) continue;
      inputs[name] = this.resolve(`{{global_input.${name} | null}}`);
    }
    return inputs;
  }

  /** Adds a node that runs first, and returns a reference into its output. */
  before(role: string, body: Body): (...path: string[]) => string {
    const { draft } = this.conversion;
    const { id } = draft.add(draft.beside(this.place, role), body);
    this.chain.push(id);
    return (...path) => writeReference(id, path);
  }

  /** Points out settings that are in use and have no counterpart. */
  drop(...names: string[]): void {
    const used = names.filter((name) => {
      const value = this.node.config[name];
      return (
        value && JSON.stringify(value) !== '{}' && (typeof value !== 'object' || !('enabled' in value) || value.enabled)
      );
    });
    if (used.length > 0) this.note(errors.dropped({ settings: used.join(', ') }));
  }

  text(...settings: string[]): string {
    return settings.map((name) => asText(this.node.config[name])).find(Boolean) ?? '';
  }
}
