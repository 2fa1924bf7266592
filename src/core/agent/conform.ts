import type { Span } from '../engine/span.ts';
import type { Failure } from '../failure.ts';
import { listFailures } from '../flow/restore.ts';
import type { Json, JsonObject, Path } from '../json.ts';
import { onDemand } from '../on-demand.ts';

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
