import type * as z from 'zod/mini';
import { FlowError, type Failure } from '../core/failure.ts';
import type { Path } from '../core/json.ts';
import { describePlace } from '../core/references/target.ts';
import { errors } from './errors.ts';

/** Why a request is turned away, with the HTTP status that says so. `field` is the part of it that is at fault. */
export class Refusal extends FlowError {
  constructor(
    readonly status: number,
    failure: Failure,
    readonly field?: string,
  ) {
    super(failure);
  }
}

export function isStoreFault(error: unknown): boolean {
  return error instanceof FlowError && error.failure.code === 'store.failed';
}

/** Turns the flow's own objection to a value into a refusal that names the field. */
export function blame(field: string, error: unknown): never {
  if (!(error instanceof FlowError) || error instanceof Refusal || isStoreFault(error)) throw error;
  throw new Refusal(error.failure.code.endsWith('.tooLarge') ? 413 : 400, error.failure, field);
}

export function parseRequest<T>(schema: z.ZodMiniType<T>, body: unknown): T {
  const { data, error } = schema.safeParse(body);
  const issue = error?.issues[0];
  if (!issue) return data as T;
  const unknown = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const place = describePlace([...(issue.path as Path), ...unknown]);
  throw new Refusal(400, (unknown.length > 0 ? errors.unknownPart : errors.badPart)({ place }), place);
}
