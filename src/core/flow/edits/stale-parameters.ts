import { defineErrors } from '../../failure.ts';
import { canonical } from '../../json.ts';
import { toSchema, toSlots, type Slot } from '../json-schema.ts';
import type { FlowNode } from '../types.ts';

export const staleErrors = defineErrors('stale', {
  parameters: [
    "The subflow's fields have changed, and these tool parameters no longer fit them: {names}.",
    '子工作流的字段已更改，以下工具参数与之不再匹配：{names}。',
  ],
});

/** The stated parameters that are none of `fields`, or that let a model pass what the field would refuse. */
export function staleParameters({ tool }: FlowNode, fields: readonly Slot[]): string[] {
  const wanted = toSlots(toSchema(fields));
  const fits = ({ name, type, options }: Slot): boolean => {
    const field = wanted.find((other) => other.name === name);
    if (!field || field.type !== type) return false;
    const allowed = field.options?.map((option) => canonical(option));
    return !allowed || (options?.every((option) => allowed.includes(canonical(option))) ?? false);
  };
  return toSlots(tool?.parameters ?? {}).flatMap((slot) => (fits(slot) ? [] : slot.name));
}
