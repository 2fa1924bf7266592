import * as z from 'zod/mini';
import { type Finding, findingsOf } from '../engine/kind.ts';
import { FlowError } from '../failure.ts';
import { takesFiles } from '../files/file.ts';
import { isBigInteger } from '../integers.ts';
import { copyOf, excerpt, own, sameJson, toText, type Json, type JsonObject } from '../json.ts';
import { countMarks } from '../references/redactions.ts';
import { convert } from './convert.ts';
import { fieldErrors, typeNames } from './errors.ts';
import { checkFinite, json } from './shape.ts';
import { fieldTypes, type Field, type FieldType } from './types.ts';

export const fieldList: z.ZodMiniType<Field[]> = z.array(
  z.object({
    name: z.string(),
    type: z._default(z.enum(fieldTypes), 'text'),
    required: z.optional(z.boolean()),
    default: z.optional(json),
    description: z.optional(z.string()),
    options: z.optional(z.array(json)),
    public: z.optional(z.boolean()),
  }),
);

/** Like `convert`, but a number that is an integer too large for a double stays text. */
function convertExactly(value: Json, type: FieldType): Json | undefined {
  const digits = type === 'number' && typeof value === 'string' ? value.trim() : undefined;
  return isBigInteger(digits) ? digits : convert(value, type);
}

export function isAbsent(value: Json | undefined, { type }: Field): value is null | undefined {
  if (takesFiles({ type }) && Array.isArray(value)) return value.length === 0;
  return value === undefined || value === null || (type !== 'text' && typeof value === 'string' && !value.trim());
}

/** One field's value: converted, checked, and defaulted when absent. `owner` names who asks, for errors. */
export function bindField(field: Field, given: Json | undefined, owner: string): Json {
  const value = isAbsent(given, field) ? copyOf(field.default ?? null) : given;
  if (isAbsent(value, field)) {
    if (field.required) throw new FlowError(fieldErrors.required({ owner, field: field.name }));
    return field.type === 'files' ? [] : null;
  }
  const converted = convertExactly(value, field.type);
  const facts = (): { owner: string; field: string; value: string } => ({
    owner,
    field: field.name,
    value: excerpt(value),
  });
  if (converted === undefined) throw new FlowError(fieldErrors.type({ ...facts(), type: typeNames[field.type]() }));
  if (typeof value === 'string' && typeof converted === 'object') checkFinite({ [field.name]: converted });
  const { options = [] } = field;
  if (options.length > 0 && !options.some((option) => sameJson(convertExactly(option, field.type), converted))) {
    throw new FlowError(fieldErrors.option({ ...facts(), options: options.map(toText).join(', ') }));
  }
  return converted;
}

/** Fields with the defaults that an earlier run kept. One that lost a secret when it was stored gives way to the field's own. */
export function withDefaults(fields: readonly Field[], defaults: JsonObject = {}): Field[] {
  return fields.map((field) => {
    const kept = own(defaults, field.name);
    return kept === undefined || countMarks(kept) > 0 ? field : { ...field, default: kept };
  });
}

/** The flow's author chose these, so the node that has the fields lets them into the run. */
export function defaultFiles(fields: readonly Field[]): Json[] {
  return fields.filter(takesFiles).map((field) => field.default ?? null);
}

export function bindFields(fields: readonly Field[], values: JsonObject, owner: string): JsonObject {
  return Object.fromEntries(fields.map((field) => [field.name, bindField(field, own(values, field.name), owner)]));
}

export function fieldFindings(fields: readonly Field[], owner: string, reserved: readonly string[] = []): Finding[] {
  const taken = new Set(reserved);
  return fields.flatMap((field, index): Finding[] => {
    const at = ['config', 'fields', index];
    if (!field.name.trim()) return [{ at, failure: fieldErrors.unnamed() }];
    if (taken.has(field.name)) return [{ at, failure: fieldErrors.duplicate({ field: field.name }) }];
    taken.add(field.name);
    return findingsOf([...at, 'default'], () => bindField({ ...field, required: false }, undefined, owner));
  });
}
