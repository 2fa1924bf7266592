import { onDemand } from '../cached.ts';
import type { Call } from '../engine/kind.ts';
import type { Span } from '../engine/span.ts';
import { type Failure, FlowError } from '../failure.ts';
import { describeObject } from '../flow/json-schema.ts';
import type { PlanNode, RunnableNode } from '../flow/plan.ts';
import { listFailures } from '../flow/restore.ts';
import { type Json, type JsonObject, type Path, tryParseJson, excerpt, isObject } from '../json.ts';
import { reads } from '../references/parse.ts';
import { mayLack } from '../references/target.ts';
import { errors } from './errors.ts';
import { NamedFiles } from './files.ts';
import type { ToolCall } from './message.ts';

const validator = onDemand(() => import('./validate.ts'));
const converter = onDemand(() => import('./conversion.ts'));

export interface ConformOptions {
  /** The JSON text of the value, so that `1.10` can become the text "1.10". */
  written?: string;
  /** An object whose properties are listed may have no others, unless its schema says so. */
  closed?: boolean;
  /** Whether a missing property gets its schema's default. Unset for always. */
  takesDefault?: (path: Path) => boolean;
}

/** `integers` are the places of numbers that stay text, as no double holds them. `faults` is unset if the value fits. */
export type Conformed = { value: Json; integers: Path[]; untypedIntegers?: Path[]; faults?: Failure };

/** Converts a value towards a JSON Schema where that is exact, then validates it. */
export async function conform(
  given: Json,
  schema: JsonObject,
  span: Span,
  options: ConformOptions = {},
): Promise<Conformed> {
  const [{ findFaults }, { Conversion }] = await Promise.all([validator(), converter()]);
  const conversion = new Conversion(given, schema, options);
  const { value, integers, untypedIntegers } = conversion;
  const faults = [...(await conversion.faults(span)), ...(await findFaults(conversion.rounded(), schema, span))];
  return { value, integers, untypedIntegers, ...(faults.length > 0 && { faults: listFailures(faults, 10) }) };
}

export function describeSchema(schema: JsonObject): string {
  return `Give your final answer as JSON and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
}

export function askForRepair(faults: Failure): string {
  return `That answer does not fit the JSON Schema. ${faults.message}\nAnswer again with only the corrected JSON.`;
}

export async function readStructured(answer: string, schema: JsonObject, span: Span): Promise<Conformed> {
  for (const written of candidates(answer)) {
    const value = tryParseJson(written);
    if (value !== undefined) return conform(value, schema, span, { written });
  }
  return { value: null, integers: [], faults: errors.notJson() };
}

/** Cuts at the outermost marks only, so that a fence inside a JSON string survives. */
function candidates(answer: string): string[] {
  const fence = /```(?:json\w*)?/i.exec(answer);
  const fenced = fence ? answer.slice(fence.index + fence[0].length, answer.lastIndexOf('```')) : '';
  const open = answer.search(/[{[]/);
  const close = answer.lastIndexOf(answer[open] === '[' ? ']' : '}');
  return [answer, fenced, answer.slice(open, close + 1)];
}

export type Checked = Pick<Call, 'arguments' | 'parameters' | 'integers' | 'untypedIntegers' | 'further' | 'ignored'>;

export function parseArguments(call: ToolCall): JsonObject {
  if (call.cut) throw new FlowError(errors.cutCall());
  const parsed = tryParseJson(call.arguments);
  if (!isObject(parsed)) throw new FlowError(errors.unparsable({ text: excerpt(call.arguments, 200) }));
  return parsed;
}

/**
 * Sets aside the arguments that name a fixed input, then converts and validates the rest, and finds the `files` that they name.
 * `written` is the JSON text that they came as, if they did.
 */
export async function checkArguments(
  given: JsonObject,
  tool: RunnableNode,
  parameters: JsonObject,
  span: Span,
  written?: string,
  files = new NamedFiles(),
): Promise<Checked> {
  const { properties } = describeObject([parameters], parameters);
  const undeclared = Object.keys(given).filter((name) => !properties.has(name));
  const ignored = undeclared.filter((name) => Object.hasOwn(tool.node.inputs, name));
  const offered = Object.fromEntries(Object.entries(given).filter(([name]) => !ignored.includes(name)));
  const { value, integers, untypedIntegers, faults } = await conform(
    files.asNames(offered, parameters),
    parameters,
    span,
    {
      written,
      closed: true,
      takesDefault: tool.kind.sendsArguments
        ? (path) => path.length === 1 && isNeeded(tool, String(path[0]))
        : undefined,
    },
  );
  if (faults) throw new FlowError(errors.invalidArguments({ faults }));
  const further = undeclared.filter((name) => !ignored.includes(name));
  // An edit at an approval comes without text, and keeps the untyped integers of the call that it edits.
  const untyped = written !== undefined && { untypedIntegers };
  return {
    arguments: files.resolve(value as JsonObject, parameters),
    parameters,
    integers,
    ...untyped,
    further,
    ignored,
  };
}

/** Whether the node would fail without this argument, as a reference reads it and has no fallback. */
function isNeeded({ references }: PlanNode, name: string): boolean {
  return references.some(
    ({ reference }) => reads(reference, 'inputs') && reference.path[0] === name && !mayLack(reference, 0),
  );
}
