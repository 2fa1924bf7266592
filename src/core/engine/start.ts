import { FlowError } from '../failure.ts';
import { errors as fileErrors } from '../files/errors.ts';
import type { FileValue } from '../files/file.ts';
import { shapeErrors } from '../flow/errors.ts';
import type { Plan } from '../flow/plan.ts';
import type { Json, JsonObject, Path } from '../json.ts';
import { limits } from '../limits.ts';
import { describePlace } from '../references/target.ts';
import { errors } from './errors.ts';
import { userField } from './state.ts';

/** The inputs that a run of the flow can be given. */
export function inputNames({ fields, startedBy }: Plan): Set<string> {
  return new Set([...fields.map(({ name }) => name), ...(startedBy === 'chat' ? [userField] : [])]);
}

/** The values for a flow's triggers. Without a Chat trigger, a message fills the first text field, and its files the first file field. */
export function triggerInputs(
  plan: Plan,
  inputs: JsonObject,
  message: string | undefined,
  files: FileValue[] = [],
): JsonObject {
  const names = inputNames(plan);
  const unknown = Object.keys(inputs).find((name) => !names.has(name));
  if (unknown !== undefined)
    throw new FlowError(errors.unknownInput({ name: unknown, fields: [...names].join(', ') || '—' }));
  if (files.length > 0 && message === undefined) throw new FlowError(fileErrors.noMessage());
  if (files.length > limits.messageFiles)
    throw new FlowError(fileErrors.tooMany({ limit: limits.messageFiles, count: files.length }));
  if (message === undefined || plan.startedBy === 'chat') return inputs;
  const field = plan.fields.find(({ type }) => type === 'text');
  if (!field && (message || files.length === 0)) throw new FlowError(errors.noTextField());
  const holder = plan.fields.find(({ type }) => type === 'files' || (type === 'file' && files.length === 1));
  if (!holder && files.length > 0) throw new FlowError(fileErrors.noField());
  return {
    ...inputs,
    ...(field && { [field.name]: message }),
    ...(holder && files.length > 0 && { [holder.name]: files }),
  };
}

/**
 * A program's value as JSON. A date becomes ISO text, and a BigInt a number or else exact text.
 * Throws with the path of whatever `JSON.stringify` would turn into null or `{}`.
 */
export function toJson(value: unknown, path: Path = []): Json {
  if (path.length > limits.dataDepth)
    throw new FlowError(errors.deepInput({ name: describePlace(path.slice(0, 2)), limit: limits.dataDepth }));
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
    return value as Json;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return Array.from(value, (item, index) => toJson(item, [...path, index]));
  const type = Object.prototype.toString.call(value).slice(8, -1);
  const described: unknown = ArrayBuffer.isView(value) ? undefined : (value as Partial<Date> | undefined)?.toJSON?.();
  if (described !== undefined && described !== null) return toJson(described, path);
  if (type === 'Object' && described === undefined) {
    const present = Object.entries(value as object).filter(([, part]) => part !== undefined);
    return Object.fromEntries(present.map(([key, part]) => [key, toJson(part, [...path, key])]));
  }
  const shown = /^(Number|Date|Undefined)$/.test(type) ? String(value as number) : type;
  throw new FlowError(shapeErrors.notJson({ place: describePlace(path), value: shown }));
}
