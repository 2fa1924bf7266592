import { FlowError } from '../failure.ts';
import type { Plan } from '../flow/plan.ts';
import type { JsonObject } from '../json.ts';
import { errors } from './errors.ts';

/** The values for a flow's triggers. Without a Chat trigger, a message fills the first text field. */
export function triggerInputs(plan: Plan, inputs: JsonObject, message: string | undefined): JsonObject {
  const names = new Set(plan.fields.map(({ name }) => name));
  const unknown = Object.keys(inputs).find((name) => !names.has(name));
  if (unknown !== undefined)
    throw new FlowError(errors.unknownInput({ name: unknown, fields: [...names].join(', ') || '—' }));
  if (message === undefined || plan.startedBy === 'chat') return inputs;
  const field = plan.fields.find(({ type }) => type === 'text');
  if (!field) throw new FlowError(errors.noTextField());
  return { ...inputs, [field.name]: message };
}
