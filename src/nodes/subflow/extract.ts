import { cached } from '../../core/cached.ts';
import type { Kinds } from '../../core/engine/kind.ts';
import { distinct, newEdge } from '../../core/flow/edits/connect.ts';
import { findCut, refuse, type Cut } from '../../core/flow/edits/cut.ts';
import { errors } from '../../core/flow/edits/errors.ts';
import { namer } from '../../core/flow/edits/names.ts';
import { portsOf } from '../../core/flow/edits/ports.ts';
import { rewriteReferences } from '../../core/flow/edits/rename.ts';
import type { Slot } from '../../core/flow/json-schema.ts';
import { setupOf, type PlanNode } from '../../core/flow/plan.ts';
import type { Plans } from '../../core/flow/plans.ts';
import type { Edge, Field, Flow, FlowNode } from '../../core/flow/types.ts';
import type { Json, Path } from '../../core/json.ts';
import { formatTarget, type Reference } from '../../core/references/parse.ts';
import { targetOf } from '../../core/references/target.ts';
import { callOf, subflowKinds } from '../starters.ts';

export interface Naming {
  /** The subflow's. */
  id: string;
  name: string;
  /** The node that takes the place of the extracted ones. Both must be free in the flow. */
  caller: { id: string; name: string };
  triggerName: string;
  outputName: string;
}

/** The values that cross the cut in one direction, each as a named input of one node. */
class BoundaryValues {
  readonly values = new Map<string, { field: Field; written: Json }>();
  private readonly name = namer([], '');

  /** With `typed`, the values pass through fields, which must each have one type. */
  constructor(
    private readonly program: Plans,
    private readonly cut: Cut,
    private readonly typed: boolean,
  ) {}

  /** The path at which a reference finds its value on the other side. */
  carry(source: PlanNode, { path, fallback, optional }: Reference): Path {
    const { cut, program, typed } = this;
    const { node } = source;
    const { onError = 'stopWorkflow' } = node;
    const slots = source.kind?.outputs?.(setupOf(source, program.findPlan));
    const ran = source.step && ['always', cut.guard].includes(cut.guards.ofNode(source));
    const slot: Slot | undefined =
      ran && onError === 'stopWorkflow' && !source.kind?.resources?.subflow
        ? slots?.find(({ name }) => name === path[0])
        : undefined;
    if (slot && (slot.type || !typed))
      return [this.add(node, [slot.name], '', slot.type ?? 'object', false), ...path.slice(1)];
    // The whole output crosses, so that a missing part fails, or falls back, just where it did before.
    const otherwise = ran || (path.length === 0 && fallback === undefined && !optional?.length) ? '' : ' ?? null';
    const wrapped = typed && !slots;
    return [this.add(node, [], otherwise, 'object', wrapped), ...(wrapped ? ['value'] : []), ...path];
  }

  inputs(): FlowNode['inputs'] {
    return Object.fromEntries([...this.values.values()].map(({ field, written }) => [field.name, written]));
  }

  private add(node: FlowNode, path: [string] | [], otherwise: string, type: Field['type'], wrapped: boolean): string {
    const text = `{{${formatTarget(targetOf(node, path))}${otherwise}}}`;
    return cached(this.values, text, () => ({
      field: { name: this.name(path[0] ?? node.id), type },
      written: wrapped ? { value: text } : text,
    })).field.name;
  }
}

function innerEdges({ entries, steps, inside, guards, guard }: Cut, start: string, end: string): Edge[] {
  const exits = steps.flatMap((from) =>
    from.outgoing.some(({ to }) => inside.has(to)) ? [] : portsOf(from).map((port) => ({ from, port })),
  );
  return [
    ...entries.map(({ node }) => newEdge(start, node.id, undefined)),
    ...[...inside]
      .sort((a, b) => a.index - b.index)
      .flatMap(({ incoming }) =>
        incoming.flatMap(({ from, to, port }) => (inside.has(from) ? newEdge(from.node.id, to.node.id, port) : [])),
      ),
    ...exits.map(({ from, port }) => newEdge(from.node.id, end, port)),
    // The output must run even when every branch before it was skipped.
    ...(guards.ofEdges(exits) === guard ? [] : [newEdge(start, end, undefined)]),
  ];
}

/**
 * Moves nodes into a new subflow and puts a node that calls it in their place. The subflow's fields and outputs
 * come from the references that cross. Throws with the reason where the result could run differently.
 */
export function extractSubflow(
  program: Plans,
  kinds: Kinds,
  ids: readonly string[],
  naming: Naming,
): { flow: Flow; subflow: Flow } {
  const plan = program.main;
  const cut = findCut(plan, ids);
  const { inside, steps, entering, leaving, join } = cut;
  const member = steps.find(({ group }) => group);
  if (member) refuse(errors.extractMember({ node: member.node.name }));
  const moved = plan.nodes.filter((planNode) => inside.has(planNode));
  const movedNames = moved.map(({ node }) => node.name);
  const [freeId, freeName] = [namer(plan.byId.keys(), ''), namer(movedNames, ' ')];
  const [start, end, caller] = [freeId('start'), freeId('end'), naming.caller.id];
  const startName = freeName(naming.triggerName);
  const [given, returned] = [new BoundaryValues(program, cut, true), new BoundaryValues(program, cut, false)];
  const rewrite = (reader: PlanNode, boundary: BoundaryValues, root: Naming['caller']): FlowNode =>
    rewriteReferences(reader.node, kinds, (reference) => {
      const source = plan.nodeOf(reference);
      if (!source || inside.has(source) === inside.has(reader)) return undefined;
      const path = boundary.carry(source, reference);
      const optional = reference.optional?.map((depth) => depth + path.length - reference.path.length);
      // Inside `list.map((start) => …)`, the id would mean the function's own value.
      const target = reference.inner?.locals.has(root.id) ? { root: root.name, byName: true } : targetOf(root);
      return { ...target, path, optional };
    });
  const inner = moved.map((reader) => ({
    ...rewrite(reader, given, { id: start, name: startName }),
    position: undefined,
  }));
  const outer = plan.nodes.flatMap((reader) => (inside.has(reader) ? [] : rewrite(reader, returned, naming.caller)));
  const fields = [...given.values.values()].map(({ field }) => field);
  const position = (entering[0]?.to ?? steps[0])?.node.position;
  const isOutside = (id: string): boolean => !inside.has(plan.node(id));
  const blank = (id: string, kind: string, name: string): FlowNode => ({
    id,
    kind,
    name,
    inputs: {},
    config: {},
    uses: [],
  });
  const trigger = { ...blank(start, subflowKinds.trigger, startName), config: { fields } };
  const ending = { ...blank(end, subflowKinds.ending, freeName(naming.outputName)), inputs: returned.inputs() };
  const call = { ...callOf(naming), ...naming.caller, position, join, inputs: given.inputs(), uses: [] };
  return {
    subflow: {
      id: naming.id,
      name: naming.name,
      nodes: [trigger, ...inner, ending],
      edges: innerEdges(cut, start, end),
    },
    flow: {
      ...plan.flow,
      nodes: [...outer, call],
      edges: [
        ...plan.flow.edges.filter(({ from, to }) => isOutside(from) && isOutside(to)),
        ...distinct(entering.map(({ from, port }) => newEdge(from.node.id, caller, port))),
        ...distinct(leaving.map(({ to }) => newEdge(caller, to.node.id, undefined))),
      ],
    },
  };
}
