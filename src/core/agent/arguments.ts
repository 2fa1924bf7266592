import type { Span } from '../engine/span.ts';
import { FlowError } from '../failure.ts';
import { propertiesOf } from '../flow/json-schema.ts';
import { excerpt, isObject, tryParseJson, type JsonObject } from '../json.ts';
import { conform } from './conform.ts';
import { errors } from './errors.ts';
import type { ToolCall } from './message.ts';

export function parseArguments(call: ToolCall): JsonObject {
  if (call.cut) throw new FlowError(errors.cutCall());
  const parsed = tryParseJson(call.arguments);
  if (!isObject(parsed)) throw new FlowError(errors.unparsable({ text: excerpt(call.arguments, 200) }));
  return parsed;
}

/** Drops what is not a parameter, so that no fixed input can be overridden, then converts and validates the rest. */
export async function checkArguments(given: JsonObject, parameters: JsonObject, span: Span): Promise<JsonObject> {
  const properties = propertiesOf(parameters);
  const declared = Object.fromEntries(Object.entries(given).filter(([name]) => Object.hasOwn(properties, name)));
  const { value, faults } = await conform(declared, parameters, span);
  if (faults) throw new FlowError(errors.invalidArguments({ faults }));
  return value as JsonObject;
}
