import type { Kinds } from '../../engine/kind.ts';
import { withKeyRenamed, withValueAt } from '../../json-path.ts';
import type { Path } from '../../json.ts';
import { reads, type Reference, type Target } from '../../references/parse.ts';
import { callersOf } from '../groups.ts';
import { propertiesOf, requiredOf, toSlots, type Slot } from '../json-schema.ts';
import { originsOf, type Origin } from '../origins.ts';
import { setupOf, type FindPlan, type PlanNode } from '../plan.ts';
import type { Plans } from '../plans.ts';
import { prepareNode } from '../prepare.ts';
import { outputsOf } from '../problems/references.ts';
import type { Edge, Flow, FlowNode } from '../types.ts';
import { declaredPorts } from './ports.ts';
import { rewriteReferences } from './rename.ts';

type Change = (reference: Reference, at: Path, reader: PlanNode) => Target | undefined;

type Parts = Record<'outputs' | 'parameters' | 'inputs' | 'ports', Slot[]>;

function rewriteFlow({ main }: Plans, kinds: Kinds, edited: FlowNode, change: Change): Flow {
  const nodes = main.nodes.map((reader) => {
    const node = reader.node.id === edited.id ? edited : reader.node;
    return rewriteReferences(node, kinds, (reference, at) => change(reference, at, reader));
  });
  return { ...main.flow, nodes };
}

/** The names that a node finds in `inputs`: its own, and the parameters that it states. */
export function inputNames({ inputs, tool }: FlowNode): string[] {
  return Object.keys({ ...inputs, ...propertiesOf(tool?.parameters) });
}

/**
 * A step that is also a tool may have an input and a parameter of one name, which its code and references read as
 * one value. When `edited` has one of the two renamed, this renames the other, unless the kind asks for that input.
 */
export function withTwinRenamed(
  before: PlanNode,
  edited: FlowNode,
  from: string,
  to: string,
  findPlan: FindPlan,
): FlowNode {
  const { node, kind } = before;
  const parameters = edited.tool?.parameters;
  const properties = propertiesOf(parameters);
  const areTwins = Object.hasOwn(node.inputs, from) && Object.hasOwn(propertiesOf(node.tool?.parameters), from);
  const isAsked = kind?.inputs?.(setupOf(before, findPlan)).some(({ name }) => name === from);
  if (!areTwins || isAsked || inputNames(node).includes(to)) return edited;
  if (Object.hasOwn(properties, to)) return { ...edited, inputs: withKeyRenamed(edited.inputs, from, to) };
  if (!Object.hasOwn(edited.inputs, to)) return edited;
  return withValueAt(edited, ['tool', 'parameters'], {
    ...parameters,
    properties: withKeyRenamed(properties, from, to),
    ...(parameters?.required && { required: requiredOf(parameters).map((name) => (name === from ? to : name)) }),
  });
}

/** The main flow with a node renamed, and every reference that went by its name. */
export function renameNode(program: Plans, kinds: Kinds, id: string, name: string): Flow {
  const target = program.main.node(id);
  return rewriteFlow(program, kinds, { ...target.node, name }, (reference) =>
    reference.byName && program.main.nodeOf(reference) === target ? { ...reference, root: name } : undefined,
  );
}

export interface Renamed {
  flow: Flow;
  /** The nodes that could not follow: they read the part inside a whole value, or from a place that others fill too. */
  affected: FlowNode[];
}

/**
 * The main flow with `edited` in it: a node in which one field, input, parameter or port was renamed. What it was
 * is told from how the node's outputs, inputs and ports differ, and the references and edges to it follow.
 */
export function renamePart(program: Plans, kinds: Kinds, edited: FlowNode, from: string, to: string): Renamed {
  const { main, findPlan } = program;
  const target = main.node(edited.id);
  const [before, after] = [partsOf(target.node, kinds, findPlan), partsOf(edited, kinds, findPlan)];
  const moved = (part: keyof Parts): Path[] => movedSlots(before[part], after[part], from, to);
  const places = { outputs: moved('outputs'), inputs: moved('parameters') };
  const [inputMoved, portMoved] = [moved('inputs').length > 0, moved('ports').length > 0];
  const affected = new Set<FlowNode>();

  /** How far from the end of the reference the old name stands, if the origin is the renamed part or lies in it. */
  function distanceOf({ node, part, path }: Origin): number | undefined {
    const place = node === target && places[part].find((other) => leadsTo(other, path));
    return place ? path.length - place.length : undefined;
  }

  function holdsPart({ node, part, path }: Origin): boolean {
    if (node !== target) return false;
    return (
      (portMoved && part === 'outputs') ||
      places[part].some((place) => path.length < place.length && leadsTo(place.slice(0, path.length), path))
    );
  }

  function mayGive({ node, part, path }: Origin): boolean {
    return part === 'inputs' || mayHave(outputsOf(node, findPlan), path);
  }

  const flow = rewriteFlow(program, kinds, edited, (reference, at, reader) => {
    const { path } = reference;
    const isOwn = reads(reference, 'inputs') && reader === target && at[0] !== 'inputs';
    if (
      inputMoved &&
      String(path[0]) === from &&
      (isOwn || (reads(reference, 'caller') && callersOf(reader).includes(target)))
    ) {
      if (isOwn || callersOf(reader).length === 1) return { ...reference, path: path.with(0, to) };
      affected.add(reader.node);
    }
    const origins = originsOf(main, findPlan, reader, { reference, at });
    if (origins.some(holdsPart) && !onlyFeedsBody(reader, at, findPlan)) affected.add(reader.node);
    const renamed = origins.find((origin) => (distanceOf(origin) ?? Infinity) < origin.written);
    const distance = renamed && distanceOf(renamed);
    if (distance === undefined) return undefined;
    if (origins.every((origin) => distanceOf(origin) === distance || !mayGive(origin)))
      return { ...reference, path: path.with(-1 - distance, to) };
    affected.add(reader.node);
    return undefined;
  });
  const carry = (edge: Edge): Edge => (edge.from === edited.id && edge.port === from ? { ...edge, port: to } : edge);
  return { flow: portMoved ? { ...flow, edges: flow.edges.map(carry) } : flow, affected: [...affected] };
}

/** Whether the value is a loop's, whose body sees it only through references, which follow by themselves. */
function onlyFeedsBody({ kind, uses }: PlanNode, [part]: Path, findPlan: FindPlan): boolean {
  const takesItem = (body: PlanNode): boolean =>
    Boolean(body.kind?.scripts?.(body.config).length) ||
    (body.kind?.inputs?.(setupOf(body, findPlan)) ?? []).some(({ name }) => name === 'item');
  return kind?.uses === 'body' && part === 'inputs' && !uses.some(takesItem);
}

function partsOf(node: FlowNode, kinds: Kinds, findPlan: FindPlan): Parts {
  const { kind, config } = prepareNode(node, kinds);
  return {
    outputs: kind?.outputs?.({ node, config, findPlan }) ?? [],
    parameters: toSlots(node.tool?.parameters ?? {}),
    inputs: inputNames(node).map((name) => ({ name })),
    ports: declaredPorts({ kind, config, node }).flatMap((name) => (name === undefined ? [] : { name })),
  };
}

/** The old path of the parameter, at any depth, that `edited` has renamed. */
export function renamedParameter(node: FlowNode, edited: FlowNode, from: string, to: string): Path | undefined {
  return movedSlots(toSlots(node.tool?.parameters ?? {}), toSlots(edited.tool?.parameters ?? {}), from, to)[0];
}

/** The old paths of the slots that went from one name to the other. The number 0 stands for any item of a list. */
function movedSlots(before: readonly Slot[], after: readonly Slot[], from: string, to: string): Path[] {
  const named = (name: string): Slot | undefined => after.find((slot) => slot.name === name);
  return before.flatMap(({ name, fields = [], itemFields = [] }): Path[] => {
    if (name === from && !named(from) && named(to) && !before.some((slot) => slot.name === to)) return [[from]];
    return [
      ...movedSlots(fields, named(name)?.fields ?? [], from, to).map((path) => [name, ...path]),
      ...movedSlots(itemFields, named(name)?.itemFields ?? [], from, to).map((path) => [name, 0, ...path]),
    ];
  });
}

function leadsTo(place: Path, path: Path): boolean {
  return place.length <= path.length && place.every((key, index) => key === 0 || key === String(path[index]));
}

function mayHave(slots: readonly Slot[] | undefined, [key, ...rest]: Path): boolean {
  if (!slots || key === undefined) return true;
  const slot = slots.find(({ name }) => name === String(key));
  return slot !== undefined && (slot.itemFields ? mayHave(slot.itemFields, rest.slice(1)) : mayHave(slot.fields, rest));
}
