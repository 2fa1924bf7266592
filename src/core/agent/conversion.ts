import { matchEach } from '../engine/patterns.ts';
import type { Span } from '../engine/span.ts';
import type { Failure } from '../failure.ts';
import { convert } from '../flow/convert.ts';
import { shapeErrors } from '../flow/errors.ts';
import { describeObject, facetsOf, flagsFor, typeOf, typesOf, type ObjectShape } from '../flow/json-schema.ts';
import { bareIntegersIn, isBigInteger } from '../integers.ts';
import { valueAt, withValueAt } from '../json-path.ts';
import { copyOf, isObject, type Json, type JsonObject, type Path, parseWithNumbers } from '../json.ts';
import { listNames } from '../references/resolve.ts';
import { describePlace } from '../references/target.ts';
import type { ConformOptions } from './conform.ts';
import { errors } from './errors.ts';

/** JSON text as a value in which each number is the text that spells it. */
const asSpelled = (text: string): Json => parseWithNumbers(text, String) as Json;

/** A value brought towards a JSON Schema, wherever that is exact. */
export class Conversion {
  readonly value: Json;
  readonly integers: Path[] = [];
  /** Large integers that were written as numbers, where the schema does not ask for text. */
  readonly untypedIntegers: Path[] = [];
  private readonly bare: Set<string>;
  private readonly infinite: Path[] = [];
  /** The keys of closed objects that are not among their properties. */
  private readonly unlisted: { path: Path; names: string[]; shape: ObjectShape }[] = [];

  constructor(
    given: Json,
    private readonly root: JsonObject,
    private readonly options: ConformOptions,
  ) {
    this.bare = new Set(bareIntegersIn(options.written ?? '').map((path) => JSON.stringify(path)));
    this.value = this.visit(given, [root], [], options.written === undefined ? undefined : asSpelled(options.written));
  }

  /** The value with its large integers as numbers, which is good enough for validating them as such. */
  rounded(): Json {
    return this.integers.reduce((value, path) => withValueAt(value, path, Number(valueAt(value, path))), this.value);
  }

  /** What is wrong with the value although a validator would let it pass. */
  async faults(span: Span): Promise<Failure[]> {
    const faults = this.infinite.map((path) =>
      shapeErrors.notJson({ place: describePlace(path) || errors.wholeValue(), value: 'Infinity' }),
    );
    for (let { path, names, shape } of this.unlisted) {
      for (const pattern of shape.patterns) {
        const matched = await matchEach(span, pattern, flagsFor(pattern) ?? '', names);
        names = names.filter((_name, index) => !matched[index]);
      }
      const known = listNames([...shape.properties.keys(), ...shape.patterns.map((each) => `/${each}/`)]) || '—';
      for (const name of names) faults.push(errors.unknownArgument({ place: describePlace([...path, name]), known }));
    }
    return faults;
  }

  /** Any of `schemas` may be the one that describes the value. */
  private visit(given: Json, schemas: Json[], path: Path, asWritten: Json | undefined): Json {
    const types = typesOf({ anyOf: schemas }, this.root) ?? [];
    const facets = facetsOf(schemas, this.root);
    if (isBigInteger(given) && !types.includes('string') && types.some((name) => /number|integer/.test(name))) {
      this.integers.push(path);
      return given;
    }
    const type = typeOf({ type: types, anyOf: facets });
    if (isBigInteger(given) && type !== 'text' && this.bare.has(JSON.stringify(path))) this.untypedIntegers.push(path);
    if (type === 'text' && typeof given === 'number' && typeof asWritten === 'string') return asWritten;
    if (typeof given === 'number' && !Number.isFinite(given)) this.infinite.push(path);
    const value = (type && convert(given, type)) ?? given;
    if (typeof value !== 'object' || value === null) return value;
    if (typeof given === 'string') asWritten = asSpelled(given.trim());
    if (isObject(value)) return this.visitObject(value, schemas, path, asWritten);
    return value.map((item, index) => {
      const described = facets.flatMap(({ prefixItems, items }) => {
        const schema = valueAt(prefixItems ?? (Array.isArray(items) ? items : []), [index]) ?? items;
        return isObject(schema) ? [schema] : [];
      });
      return this.visit(item, described, [...path, index], valueAt(asWritten, [index]));
    });
  }

  private visitObject(value: JsonObject, schemas: Json[], path: Path, asWritten: Json | undefined): JsonObject {
    const { closed, takesDefault = () => true } = this.options;
    const shape = describeObject(schemas, this.root);
    const { properties, required, others, defaults } = shape;
    const names = Object.keys(value).filter((name) => !properties.has(name));
    if (closed && !shape.open && names.length > 0 && (path.length === 0 || shape.listed))
      this.unlisted.push({ path, names, shape });

    const entries = new Map<string, Json>();
    for (const [name, part] of Object.entries(value)) {
      const described = properties.get(name) ?? others;
      // Models write null for an optional value that they mean to leave out.
      const omitted = part === null && typesOf({ anyOf: described }, this.root)?.includes('null') === false;
      if (omitted && !required.has(name)) continue;
      entries.set(name, this.visit(part, described, [...path, name], valueAt(asWritten, [name])));
    }
    for (const [name, fallback] of defaults)
      if (!entries.has(name) && takesDefault([...path, name])) entries.set(name, copyOf(fallback));
    return Object.fromEntries(entries);
  }
}
