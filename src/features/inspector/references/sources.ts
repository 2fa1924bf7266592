import type { Trace } from '../../../core/engine/trace.ts';
import { reachableFrom } from '../../../core/flow/graph.ts';
import { callersOf } from '../../../core/flow/groups.ts';
import { toSlots, type Slot } from '../../../core/flow/json-schema.ts';
import { toolParameters } from '../../../core/flow/parameters.ts';
import { stepsBehind, type PlanNode } from '../../../core/flow/plan.ts';
import type { Plans } from '../../../core/flow/plans.ts';
import { bodyInSight, outputsOf } from '../../../core/flow/problems/references.ts';
import { requestPartAt } from '../../../core/flow/resources.ts';
import { own, type Json, type JsonObject, type Path } from '../../../core/json.ts';
import { reads, type Target } from '../../../core/references/parse.ts';
import { resolveTree, type Scope } from '../../../core/references/resolve.ts';
import { isUsableId } from '../../../core/references/target.ts';

/** Something that a reference can start from. */
export interface Source {
  target: Target;
  label: string;
  /** Undefined when only a run can tell. */
  slots: Slot[] | undefined;
}

/** What references can read from one field of one node, with the values of the last run. */
export class Sources implements Scope {
  private readonly program: Plans;
  private readonly reader: PlanNode;
  private readonly at: Path;
  private readonly trace: Trace | undefined;
  /** The names of the user's credentials. */
  private readonly credentials: readonly string[];

  constructor(
    program: Plans,
    reader: PlanNode,
    at: Path,
    trace: Trace | undefined,
    credentials: readonly string[] = [],
  ) {
    this.program = program;
    this.reader = reader;
    this.at = at;
    this.trace = trace;
    this.credentials = credentials;
  }

  /** The nearest first. */
  *all(): Generator<Source> {
    for (const root of ['inputs', 'caller']) {
      const source = this.find({ root, byName: false, path: [] })!;
      if (source.slots?.length) yield source;
    }
    const { reader, program } = this;
    for (const body of bodyInSight(reader, this.at)) yield this.describe(body);
    const behind = reader.step && this.at[0] === 'inputs' ? [] : stepsBehind(reader);
    const steps = behind.length > 0 ? behind : [reader];
    const next = (node: PlanNode): PlanNode[] => [
      ...node.incoming.map(({ from }) => from),
      ...(node.kind?.uses === 'tools' ? node.uses : []),
      ...(node.group ? stepsBehind(node.group) : []),
    ];
    for (const node of reachableFrom(steps, next)) {
      if (steps.every((step) => program.main.visibility.sees(step, node))) yield this.describe(node);
    }
  }

  /** The credentials that may stand after this text: in the settings of a request, but not in its host. */
  credentialsAfter(text: string): readonly string[] {
    const { reader, at } = this;
    const part = requestPartAt(reader.kind, at);
    const inHost = part === 'url' && !/[/?]/.test(text.replace(/^\s*(\w+:)?\/*/, ''));
    return part && !inHost ? this.credentials : [];
  }

  find(target: Target): Source | undefined {
    const { reader, at } = this;
    const bare = { target: { ...target, path: [] }, label: target.root };
    if (reads(target, 'inputs')) {
      const fixed = at[0] === 'inputs' ? [] : fixedSlots(reader);
      return { ...bare, slots: distinct([...(at[0] === 'tool' ? [] : this.passedSlots(reader)), ...fixed]) };
    }
    if (reads(target, 'caller')) {
      const slots = callersOf(reader).flatMap((caller) => [...this.passedSlots(caller), ...fixedSlots(caller)]);
      return { ...bare, slots: distinct(slots) };
    }
    const node = this.program.main.nodeOf(target);
    return node && { ...this.describe(node), target: bare.target };
  }

  rootOf(target: Target): Json | undefined {
    const { reader, at, trace } = this;
    if (reads(target, 'inputs'))
      return at[0] === 'inputs' ? trace?.nodes.get(reader.node.id)?.inputs : this.inputsOf(reader);
    if (reads(target, 'caller')) return trace?.nodes.get(callersOf(reader)[0]?.node.id ?? '')?.inputs;
    const source = this.program.main.nodeOf(target);
    if (!source) return undefined;
    const { ending, subject } = trace?.nodes.get(source.node.id) ?? {};
    // A failed node's output is only its error. Unless the run goes on with that, it says nothing of other references.
    const goesOn = subject?.role === 'tool' || source.node.onError === 'continueRegularOutput';
    const counts = ending?.status !== 'failed' || goesOn || target.path[0] === 'error';
    if (counts && ending?.output !== undefined) return ending.output;
    const fields = source.kind?.trigger?.fields(source.config).filter((field) => field.default !== undefined);
    return fields && Object.fromEntries(fields.map((field) => [field.name, field.default!]));
  }

  /** As in the last run, except those that can be worked out from how they are written now. */
  private inputsOf(node: PlanNode): JsonObject {
    const scope = new Sources(this.program, node, ['inputs'], this.trace);
    const current = node.inputs.flatMap(([name, { tree }]) => {
      try {
        return [[name, resolveTree(tree, scope)] as const];
      } catch {
        return [];
      }
    });
    return { ...this.trace?.nodes.get(node.node.id)?.inputs, ...Object.fromEntries(current) };
  }

  private passedSlots(node: PlanNode): Slot[] {
    return node.callers.flatMap(({ kind }) => kind?.passes ?? toSlots(toolParameters(node, this.program.findPlan)));
  }

  /** An id reads well only while it resembles the name; otherwise the reference goes by name. */
  private describe(planNode: PlanNode): Source {
    const { id, name } = planNode.node;
    const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');
    const byName =
      (!isUsableId(id) || letters(id) !== letters(name)) && this.program.main.byName.get(name) === planNode;
    const target = { root: byName ? name : id, byName, path: [] };
    return { target, label: name, slots: outputsOf(planNode, this.program.findPlan) };
  }
}

function fixedSlots({ node }: PlanNode): Slot[] {
  return Object.keys(node.inputs).map((name) => ({ name }));
}

export function distinct(slots: readonly Slot[]): Slot[] {
  const byName = new Map<string, Slot>();
  for (const slot of slots) if (!byName.has(slot.name)) byName.set(slot.name, slot);
  return [...byName.values()];
}

export function typeOfValue(value: Json | undefined): Slot['type'] {
  if (value === null || value === undefined) return undefined;
  if (Array.isArray(value)) return 'array';
  return own({ string: 'text', number: 'number', boolean: 'boolean', object: 'object' } as const, typeof value);
}
