import type { JsonObject } from '../json.ts';
import { reads } from '../references/parse.ts';
import { toSchema, type Slot } from './json-schema.ts';
import { settingOf, type FindPlan, type PlanNode } from './plan.ts';

/** The inputs that a node's kind declares or its references ask for, whether or not the node sets them. */
export function askedInputs(planNode: PlanNode, findPlan: FindPlan): Slot[] {
  const declared = planNode.kind?.inputs?.(settingOf(planNode, findPlan)) ?? [];
  const slots = new Map(declared.map((slot) => [slot.name, slot]));
  for (const { reference, at } of planNode.references) {
    const [name, part] = reference.path;
    if (!reads(reference, 'inputs') || typeof name !== 'string' || at[0] === 'tool') continue;
    const type = part === undefined || part === 'length' ? undefined : typeof part === 'number' ? 'array' : 'object';
    const slot = slots.get(name) ?? { name, type };
    slots.set(name, { ...slot, required: slot.required || reference.fallback === undefined });
  }
  return [...slots.values()];
}

/** The JSON Schema of what a model may pass to a tool. */
export function toolParameters(planNode: PlanNode, findPlan: FindPlan): JsonObject {
  const { tool, inputs } = planNode.node;
  if (tool?.parameters) return { type: 'object', properties: {}, ...tool.parameters };
  return toSchema(askedInputs(planNode, findPlan).filter(({ name }) => !Object.hasOwn(inputs, name)));
}
