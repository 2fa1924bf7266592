import type { Call } from '../engine/kind.ts';
import type { Span } from '../engine/span.ts';
import { FlowError } from '../failure.ts';
import { describeObject } from '../flow/json-schema.ts';
import type { PlanNode, RunnableNode } from '../flow/plan.ts';
import { excerpt, isObject, tryParseJson, type JsonObject } from '../json.ts';
import { reads } from '../references/parse.ts';
import { conform } from './conform.ts';
import { errors } from './errors.ts';
import type { ToolCall } from './message.ts';

export type Checked = Pick<Call, 'arguments' | 'parameters' | 'integers' | 'untypedIntegers' | 'further' | 'ignored'>;

export function parseArguments(call: ToolCall): JsonObject {
  if (call.cut) throw new FlowError(errors.cutCall());
  const parsed = tryParseJson(call.arguments);
  if (!isObject(parsed)) throw new FlowError(errors.unparsable({ text: excerpt(call.arguments, 200) }));
  return parsed;
}

/**
 * Sets aside the arguments that name a fixed input, then converts and validates the rest.
 * `written` is the JSON text that they came as, if they did.
 */
export async function checkArguments(
  given: JsonObject,
  tool: RunnableNode,
  parameters: JsonObject,
  span: Span,
  written?: string,
): Promise<Checked> {
  const { properties } = describeObject([parameters], parameters);
  const undeclared = Object.keys(given).filter((name) => !properties.has(name));
  const ignored = undeclared.filter((name) => Object.hasOwn(tool.node.inputs, name));
  const offered = Object.fromEntries(Object.entries(given).filter(([name]) => !ignored.includes(name)));
  const { value, integers, untypedIntegers, faults } = await conform(offered, parameters, span, {
    written,
    closed: true,
    takesDefault: tool.kind.sendsArguments ? (path) => path.length === 1 && isNeeded(tool, String(path[0])) : undefined,
  });
  if (faults) throw new FlowError(errors.invalidArguments({ faults }));
  const further = undeclared.filter((name) => !ignored.includes(name));
  // An edit at an approval comes without text, and keeps the untyped integers of the call that it edits.
  const untyped = written !== undefined && { untypedIntegers };
  return { arguments: value as JsonObject, parameters, integers, ...untyped, further, ignored };
}

/** Whether the node would fail without this argument, as a reference reads it and has no fallback. */
function isNeeded({ references }: PlanNode, name: string): boolean {
  return references.some(
    ({ reference }) => reads(reference, 'inputs') && reference.path[0] === name && reference.fallback === undefined,
  );
}
