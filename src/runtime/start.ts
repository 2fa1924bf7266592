import type { Region } from '../core/engine/host.ts';
import { triggerInputs } from '../core/engine/start.ts';
import { isAbsent } from '../core/flow/fields.ts';
import type { Plan } from '../core/flow/plan.ts';
import { own, sameJson } from '../core/json.ts';
import type { Start } from './recording/entry.ts';

/** Whether this machine knows the time zone and the locale. */
export function isKnownRegion({ timeZone, locale }: Region): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat(locale, { timeZone }));
  } catch {
    return false;
  }
}

export function localRegion(): Region {
  const { timeZone, locale } = new Intl.DateTimeFormat().resolvedOptions();
  // A machine whose TZ is not a zone's name reports one that it would itself refuse.
  return isKnownRegion({ timeZone, locale }) ? { timeZone, locale } : { locale };
}

/**
 * A start with all that it would otherwise take from the flow and the machine, so that it means the same after an
 * edit and elsewhere. What it holds already stays.
 */
export function completeStart<Given extends Start>(plan: Plan, start: Given): Given {
  const given = triggerInputs(plan, start.inputs ?? {}, start.message, start.files);
  const defaulted = plan.fields.filter(
    (field) =>
      isAbsent(own(given, field.name), field) &&
      // A required field without a default fails the run, which should go on once the field has one.
      !(field.required && isAbsent(field.default, field)) &&
      // Two triggers may each have a default of their own for one name.
      plan.fields.every((other) => other.name !== field.name || sameJson(other.default, field.default)),
  );
  const present = Object.fromEntries(defaulted.map((field) => [field.name, field.default ?? null]));
  const defaults = { ...present, ...start.defaults };
  return { ...start, ...(Object.keys(defaults).length > 0 && { defaults }), region: start.region ?? localRegion() };
}
