import type { Failure } from '../../core/failure.ts';
import type { Field } from '../../core/flow/types.ts';
import { canonical, own, type Json, type Path } from '../../core/json.ts';
import { writeReference } from '../http/literal.ts';
import { toolNameGiver } from '../http/names.ts';
import type { FoundSecret } from '../http/secrets.ts';
import { codeNode, Draft, implies, type Stage } from './draft.ts';
import { errors } from './errors.ts';
import { historyAsText, historyField, historyInputs } from './history.ts';
import { referencesIn, type Reference, type Rewritten } from './references.ts';
import { isTrigger, recordOf, type Source, type SourceNode } from './source.ts';
import type { Converted, Scope, Step } from './step.ts';
import { narrow, toScript, type View } from './view.ts';

export function toField(name: string, value: Json): Field {
  if (name === historyField && value === null) return { name, type: 'array' };
  const type = Array.isArray(value) ? 'array' : typeof value;
  const typed = value !== null && (type === 'array' || type === 'object' || type === 'number' || type === 'boolean');
  return { name, type: typed ? type : 'text', default: value };
}

/** What a reference gives when its node has no output. */
export function unresolved({ fallback, text }: Reference): Rewritten {
  return { value: fallback === undefined ? text : fallback };
}

/** The state of one file's conversion, and the translation of references between its steps. */
export class Conversion {
  readonly draft = new Draft();
  readonly notes = new Map<string, Failure>();
  readonly secrets: Omit<FoundSecret, 'config'>[] = [];
  readonly toolName = toolNameGiver();
  readonly done = new Map<SourceNode, { stage: Stage; view: View }>();
  /** The outputs so far that give each name. */
  readonly outputs = new Map<string, Stage[]>();
  /** The run inputs that some output gives as they are. */
  readonly echoed: Set<string>;
  readonly #parameters = new Map<string, SourceNode>();
  readonly #offered: string[];
  readonly #used = new Set<string>();
  #runInputs: { stage: Stage; fields: Field[] } | undefined;

  constructor(
    readonly source: Source,
    readonly convert: (step: Step) => Converted,
  ) {
    for (const node of source.order) {
      for (const { id, path } of referencesIn([node.inputs, node.config])) this.#used.add(`${id}.${path[0]}`);
      for (const [name, value] of isTrigger(node) ? this.parametersOf(node) : []) {
        const shared = own(source.globalInputs, name);
        if (!this.#parameters.has(name) && (shared === undefined || canonical(shared) === canonical(value)))
          this.#parameters.set(name, node);
      }
    }
    this.#offered = [...this.#parameters.keys()];
    const ends = source.order.filter(({ type }) => type === 'output');
    this.echoed = new Set(
      Object.keys(source.globalInputs).filter((name) => ends.some(({ inputs }) => !Object.hasOwn(inputs, name))),
    );
  }

  note(node: SourceNode, note: Failure): void {
    const placed = errors.at({ node: node.label, note });
    this.notes.set(placed.message, placed);
  }

  isUsed(node: SourceNode, output: string): boolean {
    return this.#used.has(`${node.id}.${output}`);
  }

  /** An input node's parameters, with the file's run inputs laid over their defaults. */
  parametersOf({ id, inputs }: SourceNode): [string, Json][] {
    const { globalInputs } = this.source;
    const defaults = Object.entries(inputs).map(([name, value]): [string, Json] => [
      name,
      own(globalInputs, name) ?? value,
    ]);
    return [...new Map([...defaults, ...Object.entries(recordOf(own(globalInputs, id)))])].filter(([name]) =>
      name.trim(),
    );
  }

  /** A trigger, which always runs. */
  start(): Stage {
    const [first] = this.source.order;
    return (first && isTrigger(first) && this.done.get(first)?.stage) || this.#runInputsNode().stage;
  }

  scopeOf(node: SourceNode, stage: Stage): Scope {
    return {
      given: Object.keys(this.source.globalInputs).filter((name) => name.trim()),
      offered: this.#offered,
      translate: (reference) =>
        reference.id === 'global_input' ? this.#runInput(reference, stage) : this.#output(reference, node, stage),
    };
  }

  /** The Input node for run inputs that are no parameter of another. */
  #runInputsNode(): { stage: Stage; fields: Field[] } {
    if (!this.#runInputs) {
      const { draft } = this;
      const corner = this.source.order[0]?.position;
      const position = corner && { x: corner.x - 320, y: corner.y };
      const stage = {
        id: draft.newId('global_input'),
        name: draft.newName('Run inputs'),
        position,
        depth: -1,
        links: [],
        guards: new Map(),
      };
      this.#runInputs = { stage, fields: [] };
      draft.add(stage, { kind: 'input', config: { fields: this.#runInputs.fields } });
    }
    return this.#runInputs;
  }

  #runInput({ path, fallback }: Reference, stage: Stage): Rewritten {
    const name = String(path[0]);
    const owner = this.#parameters.get(name);
    const value = own(this.source.globalInputs, name);
    const known = owner !== undefined || value !== undefined;
    if (!known && historyInputs.includes(name)) {
      const source = this.#withField(toField(historyField, null));
      const code = `return inputs.messages?.length ? ${historyAsText('inputs.messages')} : null;`;
      const text = this.draft.derive(
        source,
        'history',
        codeNode(code, { messages: writeReference(source.id, [historyField]) }),
      );
      return this.#refer(text, stage, path.slice(1), fallback ?? '');
    }
    const source = (owner && this.done.get(owner)?.stage) ?? this.#withField(toField(name, value ?? null));
    return this.#refer(source, stage, path, (known && path.length === 1) || fallback !== undefined ? fallback : '');
  }

  #withField(field: Field): Stage {
    const { stage, fields } = this.#runInputsNode();
    if (!fields.some(({ name }) => name === field.name)) fields.push(field);
    return stage;
  }

  #output(reference: Reference, node: SourceNode, stage: Stage): Rewritten {
    const { text, path, fallback } = reference;
    const target = this.source.byId.get(reference.id);
    const source = target && target.depth < node.depth && this.done.get(target);
    if (!source) {
      this.note(node, errors.notRun({ reference: text }));
      return unresolved(reference);
    }
    const meansBody = target.type === 'http' && path[0] === 'body';
    if (meansBody) this.note(node, errors.httpBody({ reference: text }));
    const inherited = path.some((key) => key === '__proto__' || key === 'constructor' || key === 'prototype');
    const view = inherited ? undefined : narrow(source.view, meansBody ? ['data', ...path.slice(1)] : path);
    if (!view) this.note(node, errors.noOutput({ reference: text }));
    return this.#read(source.stage, view ?? { value: fallback === undefined ? '' : fallback }, reference, stage);
  }

  /** A reference to a view. A missing part and a skipped node fall back differently, and a reference has one fallback. */
  #read(source: Stage, view: View, { text, path, fallback, whole }: Reference, stage: Stage): Rewritten {
    const mayBeSkipped = !implies(stage.guards, source.guards);
    const ifSkipped = fallback === undefined && mayBeSkipped ? text : fallback;
    if ('value' in view && !mayBeSkipped) return view;
    if ('at' in view && !(view.asText && whole)) {
      if (view.sure || fallback !== undefined) return this.#refer(source, stage, view.at, ifSkipped);
      if (!mayBeSkipped) return this.#refer(source, stage, view.at, '');
    }
    const code = `const { output } = inputs;\nreturn (${toScript(view)}) ?? ${fallback === undefined ? "''" : 'null'};`;
    const part = this.draft.derive(source, path.join('.'), codeNode(code, { output: writeReference(source.id, []) }));
    return this.#refer(part, stage, [], ifSkipped);
  }

  #refer(source: Stage, stage: Stage, path: Path, fallback: Json | undefined): Rewritten {
    this.draft.order(source, stage, () => this.start());
    return { reference: writeReference(source.id, path, fallback) };
  }
}
