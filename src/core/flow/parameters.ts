import { cached } from '../cached.ts';
import type { JsonObject } from '../json.ts';
import { reads } from '../references/parse.ts';
import { mayLack } from '../references/target.ts';
import { calledBy, isGroup } from './groups.ts';
import { propertiesOf, toSchema, type Slot } from './json-schema.ts';
import { setupOf, type FindPlan, type PlanNode } from './plan.ts';

const brief = 'Anything that it should know and cannot read in the conversation.';

/** The inputs that a node's kind declares or its references or members ask for, whether or not the node sets them. */
export function askedInputs(planNode: PlanNode, findPlan: FindPlan): Slot[] {
  const declared = planNode.kind?.inputs?.(setupOf(planNode, findPlan)) ?? [];
  // An agent that is handed the conversation needs no prompt to go on with it.
  const eased = planNode.node.tool?.result === 'handoff' && { required: false, description: brief };
  const slots = new Map<string, Slot>(declared.map((slot) => [slot.name, { ...slot, ...eased }]));
  const readers = isGroup(planNode) ? calledBy(planNode) : [];
  const asking = [
    ...planNode.references.filter(({ reference }) => reads(reference, 'inputs')),
    ...readers.flatMap(({ references }) => references.filter(({ reference }) => reads(reference, 'caller'))),
  ];
  for (const { reference, at } of asking) {
    const [name, part] = reference.path;
    if (typeof name !== 'string' || at[0] === 'tool') continue;
    const type = part === undefined || part === 'length' ? undefined : typeof part === 'number' ? 'array' : 'object';
    const slot = slots.get(name) ?? { name, type: part === 'base64' ? 'file' : type };
    slots.set(name, { ...slot, required: slot.required || !mayLack(reference, 0) });
  }
  return [...slots.values()];
}

// A plan's nodes belong to one program, so the subflows that they can find never change.
const parametersByNode = new WeakMap<PlanNode, JsonObject>();

/** The JSON Schema of what a model may pass to a tool. */
export function toolParameters(planNode: PlanNode, findPlan: FindPlan): JsonObject {
  const { tool, inputs } = planNode.node;
  return cached(parametersByNode, planNode, () =>
    tool?.parameters
      ? { type: 'object', properties: {}, ...tool.parameters }
      : toSchema(askedInputs(planNode, findPlan).filter(({ name }) => !Object.hasOwn(inputs, name))),
  );
}

/** What `caller` passes to a node, by name. */
export function argumentsOf(planNode: PlanNode, caller: PlanNode, findPlan: FindPlan): JsonObject {
  const passes = caller.kind?.passes;
  return passes
    ? Object.fromEntries(passes.map(({ name }) => [name, {}]))
    : propertiesOf(toolParameters(planNode, findPlan));
}
