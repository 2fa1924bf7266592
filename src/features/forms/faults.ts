import type { Failure } from '../../core/failure.ts';
import { convert } from '../../core/flow/convert.ts';
import { typeNames } from '../../core/flow/errors.ts';
import { isBigInteger } from '../../core/integers.ts';
import { isObject, own, sameJson, toText, type Json, type JsonObject, type Path } from '../../core/json.ts';
import { describePlace } from '../../core/references/target.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { FormField } from './form-field.ts';
import { t } from './messages.ts';

/** A field's options as values of its type. */
export function optionsOf({ options = [], type }: FormField): Json[] {
  return options.map((option) => (type && convert(option, type)) ?? option);
}

/** Why a value does not fit its own box, whatever it holds inside. */
export function faultOf(field: FormField, value: Json | undefined, showMissing: boolean): string | undefined {
  const { type, integer, minimum, maximum, given } = field;
  if (given?.some((original) => sameJson(original, value)) || (value === null && field.nullable)) return undefined;
  if (value === undefined || value === null)
    return showMissing && field.required && field.default === undefined ? t('missing') : undefined;
  if (type === 'number' && isBigInteger(value)) return undefined;
  const typed = type ? convert(value, type) : value;
  if (type && (typed === undefined || (integer && !Number.isInteger(typed))))
    return t('mustBe', { type: describeFailure(typeNames[integer ? 'integer' : type]()) });
  if (typeof typed === 'number' && minimum !== undefined && typed < minimum) return t('atLeast', { minimum });
  if (typeof typed === 'number' && maximum !== undefined && typed > maximum) return t('atMost', { maximum });
  const options = optionsOf(field);
  if (options.length === 0 || options.some((option) => sameJson(option, typed))) return undefined;
  return t('oneOf', { options: options.map(toText).join(', ') });
}

function fits(field: FormField, value: Json | undefined): boolean {
  if (faultOf(field, value, true)) return false;
  if (field.given?.includes(value as Json)) return true;
  if (isObject(value)) return isFilledIn(field.parts?.() ?? [], value);
  const item = field.item?.();
  return !item || !Array.isArray(value) || value.every((each) => fits(item, each));
}

/** Whether every value fits, at any depth, and no required one is blank. */
export function isFilledIn(fields: readonly FormField[], values: JsonObject): boolean {
  return fields.every((field) => fits(field, own(values, field.name)));
}

/** The single faults in the engine's refusal of some values. */
export function faultsIn(refusal: Failure): Failure[] {
  const inner = [refusal.values.faults, refusal.values.first, refusal.values.rest];
  const parts = inner.filter((part) => typeof part === 'object');
  return parts.length > 0 ? parts.flatMap(faultsIn) : [refusal];
}

/** Whether a fault of the engine's is about the value at `path`, or about something inside it. */
export function concerns({ values: { place } }: Failure, path: Path): boolean {
  // The engine writes a key that is all digits as an index.
  const plain = (text: string): string => text.replace(/\["(\d+)"\]/g, '[$1]');
  const prefix = plain(describePlace(path));
  if (typeof place !== 'string') return false;
  return plain(place) === prefix || ['.', '['].some((step) => plain(place).startsWith(prefix + step));
}
