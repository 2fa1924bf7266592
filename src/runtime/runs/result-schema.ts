import type { SpanRecord } from '../../core/engine/trace.ts';
import { toSchema, type Slot } from '../../core/flow/json-schema.ts';
import { setupOf } from '../../core/flow/plan.ts';
import type { Program } from '../../core/flow/program.ts';
import { isObject, own, sameJson, type Json, type JsonObject } from '../../core/json.ts';

/** The JSON Schema of `result`, which is what a model read of a tool call, as far as the tool's kind declares it. */
export function resultSchema(program: Program, call: SpanRecord, result: Json): JsonObject | undefined {
  const { flowId, nodeId = '' } = call.subject;
  const planNode = (call.inMain ? program.main : program.findPlan(flowId))?.byId.get(nodeId);
  const output = call.ending?.output;
  if (!planNode || !isObject(result) || !isObject(output) || call.ending?.status !== 'succeeded') return undefined;
  const slots = planNode.kind?.outputs?.(setupOf(planNode, program.findPlan)) ?? [];
  // A model reads one part of the output, such as an agent's data, or some of its parts.
  const whole = slots.find(({ name }) => sameJson(own(output, name), result));
  const parts = whole ? (whole.fields ?? []) : slots.filter(({ name }) => Object.hasOwn(result, name));
  return parts.length > 0 ? nestedSchema(parts) : undefined;
}

function nestedSchema(slots: readonly Slot[]): JsonObject {
  const nested = slots.flatMap(({ name, fields }) => (fields ? [[name, nestedSchema(fields)]] : []));
  const schema = toSchema(slots);
  return { ...schema, properties: { ...(schema.properties as JsonObject), ...Object.fromEntries(nested) } };
}
