import * as z from 'zod/mini';
import { defineKind, type NodeContext } from '../../core/engine/kind.ts';
import { stateScopes, type StateRequest } from '../../core/engine/state.ts';
import { FlowError } from '../../core/failure.ts';
import type { Slot } from '../../core/flow/json-schema.ts';
import { excerpt, type Json } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { errors } from './errors.ts';

export const actions = ['get', 'set', 'delete'] as const;

const config = z.object({
  action: z._default(z.enum(actions), 'get'),
  scope: z._default(z.enum(stateScopes), 'conversation'),
});

export type StateConfig = z.infer<typeof config>;

const keySlot: Slot = {
  name: 'key',
  type: 'text',
  required: true,
  description: 'The name that the value is kept under',
};

const slots: Record<StateConfig['action'], Slot[]> = {
  get: [{ ...keySlot, required: false, description: 'The name to look up. Leave it out to get everything' }],
  set: [keySlot, { name: 'value', required: true, description: 'What to keep. It replaces any earlier value' }],
  delete: [keySlot],
};

export const state = defineKind({
  kind: 'state',
  config,
  resources: { stateScope: 'scope' },
  inputs: ({ config }) => slots[config.action],
  outputs: () => [{ name: 'value' }],
  changesData: ({ action = 'get', scope = 'conversation' }) => action !== 'get' && scope !== 'conversation',
  async run(context) {
    const output = await context.span.perform('state', requestOf(context));
    // Nothing says any longer whether a kept mark stands for a removed secret, so it must not be sent on.
    if (context.config.action === 'get' && countMarks(output.value) > 0) context.redactions.add(output.value, false);
    return output;
  },
});

function requestOf(context: NodeContext<StateConfig>): StateRequest {
  const { action, scope } = context.config;
  if (action === 'get' && asksForAll(context)) return { scope };
  const key = checkedKey(context.inputs.key);
  if (action === 'get') return { scope, key };
  return { scope, key, value: action === 'set' ? checkedValue(context.inputs.value) : null };
}

/** A reference that gives nothing is not a missing key: meant to pick one customer's value, it would give everyone's. */
function asksForAll({ inputs, node }: NodeContext<StateConfig>): boolean {
  return (inputs.key ?? '') === '' && (node.inputs.key ?? '') === '';
}

function checkedKey(given: Json = null): string {
  if (typeof given === 'object' || given === '') throw new FlowError(errors.badKey({ key: excerpt(given) }));
  const key = String(given);
  if (key.length > limits.stateKeyChars)
    throw new FlowError(errors.longKey({ length: key.length, limit: limits.stateKeyChars }));
  return key;
}

function checkedValue(value: Json | undefined): Json {
  if (value === undefined) throw new FlowError(errors.noValue());
  const { length } = JSON.stringify(value);
  if (length > limits.stateValueChars)
    throw new FlowError(errors.largeValue({ length, limit: limits.stateValueChars }));
  return value;
}
