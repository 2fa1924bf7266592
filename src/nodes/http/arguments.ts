import { FlowError, type Failure } from '../../core/failure.ts';
import { isFile } from '../../core/files/file.ts';
import { describeObject } from '../../core/flow/json-schema.ts';
import { type JsonObject, own } from '../../core/json.ts';
import { reads } from '../../core/references/parse.ts';
import { Template } from '../../core/references/template.ts';
import { errors } from './errors.ts';
import type { Field, Fields } from './fields.ts';
import { hasSlot, type ValueObject } from './pieces.ts';

/** The parts of a request that can take an argument by its name. */
export interface Places {
  query: Fields;
  body: Fields | undefined;
  /** Where one goes whose name is in neither. */
  otherwise: 'query' | 'body';
  /** The query entry that the node's credential fills. */
  reserved: string | undefined;
}

export function parameterNames(schema: JsonObject | undefined): string[] {
  return schema ? [...describeObject([schema], schema).properties.keys()] : [];
}

/** Of `names`, those that no reference in the sent settings reads, directly or through one of the node's inputs. */
export function unread(names: string[], sent: Template[], inputs: JsonObject): string[] {
  const namesIn = ({ references }: Template): (string | undefined)[] =>
    references
      .filter(({ reference }) => reads(reference, 'inputs'))
      .map(({ reference }) => reference.path[0]?.toString());
  const direct = new Set(sent.flatMap(namesIn));
  const used = Object.entries(inputs).filter(([name]) => direct.has(name) && !names.includes(name));
  const read = new Set([...direct, ...used.flatMap(([, value]) => namesIn(new Template(value)))]);
  return read.has(undefined) ? [] : names.filter((name) => !read.has(name));
}

export function fieldsNamed(name: string, fields: Fields | undefined): Field[] {
  return (
    fields?.list.filter((field) => field.name === name || (fields.brackets && field.name.startsWith(`${name}[`))) ?? []
  );
}

/** Throws unless an argument of this name has a place in the request. */
export function checkPlace(name: string, { query, body, otherwise, reserved }: Places): void {
  const written = [...fieldsNamed(name, query), ...fieldsNamed(name, body)];
  if (name === reserved || written.some(({ pieces }) => hasSlot(pieces.filter((piece) => !isFile(piece)))))
    throw new FlowError(errors.overCredential({ name }));
  if (written.length === 0 && otherwise === 'body' && !body)
    throw new FlowError(errors.noPlace({ name, example: `{{inputs.${name}}}` }));
}

/**
 * Puts each argument in the place of the fields of its name, or adds it. The fields of a parameter that was left out
 * are samples, and go too. Returns a warning for each argument that is not sent.
 */
export function placeArguments(places: Places, parameters: string[], values: ValueObject): Failure[] {
  const both = [places.query, places.body].filter((fields) => fields !== undefined);
  const written = [...both.flatMap(({ list }) => list.map(({ name }) => name)), places.reserved, ...parameters];
  const stem = (name: string): string => name.replace(/\[.*/s, '');
  const stems = new Set(written.flatMap((name) => (name === undefined ? [] : stem(name))));
  const skipped = Object.keys(values).filter((name) => !parameters.includes(name) && stems.has(stem(name)));
  const warnings = skipped.map((name) => errors.skipped({ name }));

  for (const name of new Set([...Object.keys(values), ...parameters])) {
    if (skipped.includes(name)) continue;
    const value = own(values, name);
    const isGiven = value !== undefined;
    if (isGiven) checkPlace(name, places);
    const holders = both.filter((fields) => fieldsNamed(name, fields).length > 0);
    if (holders.length === 0 && isGiven) holders.push(places[places.otherwise]!);
    for (const fields of holders) {
      const samples = fieldsNamed(name, fields);
      // A server that was shown `tags[]=a` takes a list only under that name.
      const key = Array.isArray(value) && samples[0]?.name === `${name}[]` ? `${name}[]` : name;
      const placed = isGiven ? fields.write(key, value) : [];
      if (placed[0]?.pieces.length === 0) warnings.push(errors.nullArgument({ name }));
      const at = samples[0] ? fields.list.indexOf(samples[0]) : fields.list.length;
      fields.list = fields.list.filter((field) => !samples.includes(field)).toSpliced(at, 0, ...placed);
    }
  }
  return warnings;
}
