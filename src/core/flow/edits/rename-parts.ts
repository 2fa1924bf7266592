import type { Kinds } from '../../engine/kind.ts';
import { startsWith, withKeyRenamed, withValueAt } from '../../json-path.ts';
import type { Path } from '../../json.ts';
import { reads, type Reference, type Target } from '../../references/parse.ts';
import { propertiesOf, requiredOf, type Slot } from '../json-schema.ts';
import { setupOf, type FindPlan, type PlanNode } from '../plan.ts';
import { prepareNode } from '../prepare.ts';
import type { Program } from '../program.ts';
import type { Edge, Flow, FlowNode } from '../types.ts';
import { declaredPorts } from './ports.ts';
import { rewriteReferences } from './rename.ts';

type Change = (reference: Reference, at: Path, reader: PlanNode) => Target | undefined;

type Parts = { outputs: Slot[]; parameters: string[]; inputs: string[]; ports: (string | undefined)[] };

function rewriteFlow({ main }: Program, kinds: Kinds, edited: FlowNode, change: Change): Flow {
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
export function renameNode(program: Program, kinds: Kinds, id: string, name: string): Flow {
  const target = program.main.node(id);
  return rewriteFlow(program, kinds, { ...target.node, name }, (reference) =>
    reference.byName && program.main.nodeOf(reference) === target ? { ...reference, root: name } : undefined,
  );
}

/**
 * The main flow with `edited` in it: a node in which one field, input, parameter or port was renamed. What it was
 * is told from how the node's outputs, inputs and ports differ, and the references and edges to it follow.
 */
export function renamePart(program: Program, kinds: Kinds, edited: FlowNode, from: string, to: string): Flow {
  const { main, findPlan } = program;
  const target = main.node(edited.id);
  const partsOf = (node: FlowNode): Parts => {
    const { kind, config } = prepareNode(node, kinds);
    return {
      outputs: kind?.outputs?.({ node, config, findPlan }) ?? [],
      parameters: Object.keys(propertiesOf(node.tool?.parameters)),
      inputs: inputNames(node),
      ports: declaredPorts({ kind, config, node }),
    };
  };
  const [before, after] = [partsOf(target.node), partsOf(edited)];
  const moved = (part: 'parameters' | 'inputs' | 'ports'): boolean =>
    !after[part].includes(from) && after[part].includes(to) && !before[part].includes(to);
  const outputs = movedSlots(before.outputs, after.outputs, from, to);

  function placesOf(reference: Reference, at: Path, reader: PlanNode): Path[] {
    if (reads(reference, 'inputs'))
      return reader === target && moved(at[0] === 'inputs' ? 'parameters' : 'inputs') ? [[from]] : [];
    if (reads(reference, 'caller'))
      return reader.callers.length === 1 && reader.callers[0] === target && moved('inputs') ? [[from]] : [];
    return main.nodeOf(reference) === target ? outputs : [];
  }

  const flow = rewriteFlow(program, kinds, edited, (reference, at, reader) => {
    const place = placesOf(reference, at, reader).find((path) => startsWith(reference.path, path));
    return place && { ...reference, path: reference.path.with(place.length - 1, to) };
  });
  if (!moved('ports')) return flow;
  const carry = (edge: Edge): Edge => (edge.from === edited.id && edge.port === from ? { ...edge, port: to } : edge);
  return { ...flow, edges: flow.edges.map(carry) };
}

/** The old paths of the slots that went from one name to the other. */
function movedSlots(before: readonly Slot[], after: readonly Slot[], from: string, to: string): Path[] {
  const named = (name: string): Slot | undefined => after.find((slot) => slot.name === name);
  return before.flatMap(({ name, fields = [] }): Path[] => {
    if (name === from && !named(from) && named(to)) return [[from]];
    return movedSlots(fields, named(name)?.fields ?? [], from, to).map((path) => [name, ...path]);
  });
}
