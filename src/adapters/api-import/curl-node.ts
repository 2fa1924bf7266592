import type { CredentialRef } from '../../core/engine/host.ts';
import { isAscii, parameterNamer } from '../../core/flow/edits/names.ts';
import { own, toText, type Json, type JsonObject } from '../../core/json.ts';
import { literalText } from '../../core/references/target.ts';
import { credentialName, originOf } from '../secrets/new-credential.ts';
import type { CurlOutline, CurlValue, Use } from './curl-outline.ts';
import { mapStrings, writeReference } from './literal.ts';
import { variables } from './shell-words.ts';

/** What a pasted request makes of an HTTP node. */
export interface CurlNode {
  /** It reads each parameter from `inputs`, and holds neither samples nor secrets. */
  config: JsonObject;
  /** The parameters' JSON Schema, for a tool. */
  parameters: JsonObject;
  /** The pasted values of the parameters, for a step, to which nobody passes any. */
  samples: JsonObject;
}

/** The names that the values have as parameters. Fields of one name are told apart by where they lie, as in `from_id`. */
export function parameterNames({ values }: CurlOutline): string[] {
  const distinct = parameterNamer();
  const seen = new Set<string>();
  const repeated = new Set(values.map(({ name }) => name).filter((name) => seen.has(name) || !seen.add(name)));
  return values.map(({ name, parents = [] }) =>
    distinct([...(repeated.has(name) ? parents : []), name.replace(/\[?\]$/, '')].join('_')),
  );
}

/** Neither a model nor the person who approves can tell from `id` alone that it is `customer.id`. */
function describedSchema({ name, parents = [], schema }: CurlValue): JsonObject {
  return parents.length > 0 || !isAscii(name) ? { ...schema, description: [...parents, name].join('.') } : schema;
}

/** How a credential carries a value that is a whole header, or all of one after its scheme. */
function carrierOf({ config, values }: CurlOutline, index: number): Omit<CredentialRef, 'name'> | undefined {
  const { place, name } = values[index]!;
  if (place === 'login') return { type: 'basic' };
  const header = place === 'header' ? toText(own(config.headers as JsonObject, name)) : '';
  if (header === `\0${index}\0`) return { type: 'header', key: name };
  const isBearer = `${name}: ${header}`.toLowerCase() === `authorization: bearer \0${index}\0`;
  return isBearer ? { type: 'bearer' } : undefined;
}

/** The credential that a value would be, under the name that it should have if that is free. */
export function credentialFor(outline: CurlOutline, index: number): CredentialRef {
  const { place, name } = outline.values[index]!;
  const host = credentialName(originOf(outline.request.url));
  const carrier = carrierOf(outline, index);
  if (carrier) return { name: host, ...carrier };
  const suffix = place === 'path' ? 'path' : name.toLowerCase().replace(/[^a-z\d]+/g, '_');
  const wanted = `${host}_${suffix}`.replace(/_+$/, '');
  return place === 'query' ? { name: wanted, type: 'query', key: name } : { name: wanted, type: 'bearer' };
}

/** `uses` and `credentials` are by the index of the value. */
export function toCurlNode(
  outline: CurlOutline,
  uses: readonly Use[],
  credentials: ReadonlyMap<number, CredentialRef>,
): CurlNode {
  const { values } = outline;
  const names = parameterNames(outline);
  const fill = (text: string): string =>
    // Fixed values go in first, since a `{{` may form where one meets its surroundings.
    literalText(
      text.replace(variables, (mark, index: number) => (uses[index] === 'fixed' ? values[index]!.written : mark)),
    ).replace(variables, (_mark, index: string) => {
      const credential = credentials.get(Number(index));
      return credential
        ? writeReference('credentials', [credential.name])
        : writeReference('inputs', [names[Number(index)]!]);
    });
  const asked = values.flatMap((value, index) =>
    uses[index] === 'parameter' ? { ...value, name: names[index]!, schema: describedSchema(value) } : [],
  );
  const schemas = asked.map(({ name, schema }): [string, Json] => [name, schema]);
  const samples = asked.flatMap(({ name, sample, missing }) =>
    missing ? [] : [[name, mapStrings(sample, literalText)] as const],
  );
  return {
    config: mapStrings(withOwnCredential(outline, credentials), fill) as JsonObject,
    parameters: { type: 'object', properties: Object.fromEntries(schemas), required: asked.map(({ name }) => name) },
    samples: Object.fromEntries(samples),
  };
}

/** The first credential that is a whole header becomes the node's own. A login comes first, as no reference can encode one. */
function withOwnCredential(outline: CurlOutline, credentials: ReadonlyMap<number, CredentialRef>): JsonObject {
  const { config } = outline;
  for (const [index, { name }] of credentials) {
    const carrier = carrierOf(outline, index);
    if (!carrier) continue;
    const others = Object.entries(config.headers as JsonObject).filter(
      ([, text]) => !toText(text).includes(`\0${index}\0`),
    );
    return { ...config, headers: Object.fromEntries(others), credential: { name, ...carrier } };
  }
  return config;
}
