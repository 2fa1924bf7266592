import { propertiesOf, requiredOf, toSchema, toSlots, type Slot } from '../../core/flow/json-schema.ts';
import { withKeyRenamed, withValueAt } from '../../core/json-path.ts';
import { isObject, own, sameJson, toText, type Json, type JsonObject } from '../../core/json.ts';

// Typed fields edit a schema in place, a keyword at a time, so that what they cannot express is never lost.

const annotations = ['title', 'description', 'default', 'enum'];

function partOf(schema: JsonObject, name: string): JsonObject {
  const part = own(propertiesOf(schema), name);
  return isObject(part) ? part : {};
}

function toPart(slot: Slot): JsonObject {
  return partOf(toSchema([slot]), slot.name);
}

function withRequired(schema: JsonObject, names: Json[]): JsonObject {
  return withValueAt(schema, ['required'], names.length > 0 ? names : undefined);
}

/** Adds a property, or changes the keywords of one that `changes` speaks of. */
export function changeProperty(schema: JsonObject, name: string, changes: Partial<Slot>): JsonObject {
  const slot = { ...toSlots(schema).find((other) => other.name === name), ...changes, name };
  const fresh = toPart(slot);
  let part = partOf(schema, name);
  // The keywords that constrain one type mean nothing for another.
  if ('type' in changes) {
    const kept = Object.entries(part).filter(([keyword]) => annotations.includes(keyword));
    part = { ...Object.fromEntries(kept), ...fresh };
  }
  for (const [key, keyword] of [
    ['description', 'description'],
    ['default', 'default'],
    ['options', 'enum'],
  ] as const) {
    if (key in changes) part = withValueAt(part, [keyword], fresh[keyword]);
  }
  const next = withValueAt<JsonObject>({ type: 'object', ...schema }, ['properties', name], part);
  if (!('required' in changes)) return next;
  return withRequired(next, [
    ...requiredOf(schema).filter((other) => other !== name),
    ...(slot.required ? [name] : []),
  ]);
}

export function renameProperty(schema: JsonObject, from: string, to: string): JsonObject {
  const properties = withKeyRenamed(propertiesOf(schema), from, to);
  return withRequired(
    { ...schema, properties },
    requiredOf(schema).map((name) => (name === from ? to : name)),
  );
}

export function removeProperty(schema: JsonObject, name: string): JsonObject {
  const required = requiredOf(schema).filter((other) => other !== name);
  return withRequired(withValueAt(schema, ['properties', name], undefined), required);
}

/** The keywords of a property that its typed field does not show. */
export function hiddenKeywords(schema: JsonObject, slot: Slot): string[] {
  const shown = toPart(slot);
  return Object.entries(partOf(schema, slot.name))
    .filter(([keyword]) => !['properties', 'required', 'items'].includes(keyword))
    .filter(([keyword, value]) => !sameJson(value, shown[keyword]))
    .map(([keyword, value]) => (keyword === 'type' ? [value].flat().map(toText).join(' | ') : keyword));
}
