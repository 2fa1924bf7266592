import type { Failure } from '../../core/failure.ts';
import { toolNamer } from '../../core/flow/edits/names.ts';
import { type Json, type Path, listOf, objectOf } from '../../core/json.ts';
import { writeReference } from '../api-import/literal.ts';
import type { NewCredential } from '../secrets/new-credential.ts';
import { codeNode, Draft, implies, type Stage } from './draft.ts';
import { errors } from './errors.ts';
import { referencesIn, type Reference, type Rewritten } from './references.ts';
import { RunInputFields } from './run-inputs.ts';
import { isTrigger, asText, type Source, type SourceNode } from './source.ts';
import type { Converted, Scope, Step } from './step.ts';
import { narrow, toScript, type View } from './view.ts';

/** What a reference gives when its node has no output. */
export function unresolved({ fallback, text }: Reference): Rewritten {
  return { value: fallback === undefined ? text : fallback };
}

/** The state of one file's conversion, and the translation of references between its steps. */
export class Conversion {
  readonly draft = new Draft();
  readonly notes = new Map<string, Failure>();
  /** What each node is called in the new flow, where no two may share a label. */
  readonly names = new Map<SourceNode, string>();
  /** By name. One whose value the file lacks has empty text. */
  readonly secrets = new Map<string, NewCredential>();
  readonly toolName = toolNamer();
  readonly done = new Map<SourceNode, { stage: Stage; view: View }>();
  /** The outputs so far that give each name. */
  readonly outputs = new Map<string, Stage[]>();
  /** The run inputs that some output gives as they are. */
  readonly echoed: Set<string>;
  /** The ids that a loop, a sub-workflow or a tool calls. */
  readonly targets = new Set<string>();
  readonly runInputs: RunInputFields;
  readonly #offered: string[];
  readonly #used = new Set<string>();

  constructor(
    readonly source: Source,
    readonly convert: (step: Step) => Converted,
  ) {
    for (const node of source.order) {
      for (const { id, path } of referencesIn([node.inputs, node.config])) this.#used.add(`${id}.${path[0]}`);
      const { targetNodeId, targetWorkflowId, workflowId, tools } = node.config;
      const called = listOf(tools).map((tool) => objectOf(tool).implementation);
      for (const id of [targetNodeId, targetWorkflowId, workflowId, ...called]) this.targets.add(asText(id));
    }
    this.runInputs = new RunInputFields(source, this.draft, (node) => this.done.get(node)?.stage);
    this.#offered = [...this.runInputs.parameters.keys()];
    const ends = source.order.filter(({ type }) => type === 'output');
    this.echoed = new Set(
      Object.keys(source.globalInputs).filter((name) => ends.some(({ inputs }) => !Object.hasOwn(inputs, name))),
    );
  }

  note(node: SourceNode, note: Failure): void {
    const placed = errors.at({ node: this.names.get(node) ?? node.label, note });
    this.notes.set(placed.message, placed);
  }

  isUsed(node: SourceNode, output: string): boolean {
    return this.#used.has(`${node.id}.${output}`);
  }

  /** A trigger, which always runs. */
  start(): Stage {
    const [first] = this.source.order;
    return (first && isTrigger(first) && this.done.get(first)?.stage) || this.runInputs.extra();
  }

  scopeOf(node: SourceNode, stage: Stage): Scope {
    return {
      given: Object.keys(this.source.globalInputs).filter((name) => name.trim()),
      offered: this.#offered,
      translate: (reference) =>
        reference.id === 'global_input' ? this.#runInput(reference, stage) : this.#output(reference, node, stage),
    };
  }

  #runInput({ path: [name, ...deeper], fallback }: Reference, stage: Stage): Rewritten {
    const { stage: source, at, sure } = this.runInputs.originOf(String(name));
    const needsNone = sure && deeper.length === 0;
    return this.#refer(source, stage, [...at, ...deeper], needsNone || fallback !== undefined ? fallback : '');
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
