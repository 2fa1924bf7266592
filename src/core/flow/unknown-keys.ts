import * as z from 'zod/mini';
import type { Finding, NodeKind } from '../engine/kind.ts';
import type { Failure } from '../failure.ts';
import { isObject, own, type Path } from '../json.ts';
import { describePlace } from '../references/target.ts';
import { problemTexts } from './errors.ts';
import { nodeSchema } from './schema.ts';
import type { FlowNode } from './types.ts';

type Schema = z.core.$ZodType;
type UnknownKey = { at: Path; known: string[] };

/** The keys in a value, at any depth, that its schema does not have and parsing would drop. */
export function unknownKeys(schema: Schema, value: unknown, at: Path = []): UnknownKey[] {
  const found: UnknownKey[] = [];
  collect(schema, value, at, found);
  return found;
}

export function describeUnknownKey({ at, known }: UnknownKey): Failure {
  return problemTexts.unknownSetting({ place: describePlace(at), known: known.join(', ') || '—' });
}

/**
 * The keys in a node that nothing reads, such as a misspelt setting. One directly on the node may be a remark or come
 * from a later release, and only warns, unless it is a setting in the wrong place.
 */
export function unknownKeyFindings(node: FlowNode, kind: NodeKind): Finding[] {
  return [...unknownKeys(nodeSchema, node), ...unknownKeys(kind.config, node.config, ['config'])].map((key) => {
    const isRemark = key.at.length === 1 && !belongsInside(kind, String(key.at[0]));
    return { at: key.at, failure: describeUnknownKey(key), ...(isRemark && { warning: true }) };
  });
}

function belongsInside(kind: NodeKind, key: string): boolean {
  const schemas = [kind.config, nodeSchema.shape.tool, nodeSchema.shape.retry];
  return schemas.some((schema) => unknownKeys(schema, { [key]: null }).length === 0);
}

function collect(schema: Schema, value: unknown, at: Path, found: UnknownKey[]): void {
  if (typeof value !== 'object' || value === null) return;
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'optional' || def.type === 'default') collect(def.innerType, value, at, found);
  else if (def.type === 'pipe') collect(def.in, value, at, found);
  else if (def.type === 'union' && Array.isArray(value))
    for (const each of def.options) collect(each, value, at, found);
  else if (def.type === 'union' && 'discriminator' in def && isObject(value)) {
    const tag = def.discriminator as string;
    const chosen = (def.options as z.ZodMiniObject[]).find(({ shape }) => z.safeParse(shape[tag]!, value[tag]).success);
    if (chosen) collect(chosen, value, at, found);
  } else if (def.type === 'array' && Array.isArray(value))
    value.forEach((item, index) => collect(def.element, item, [...at, index], found));
  else if (def.type === 'object' && isObject(value)) {
    const { shape } = def;
    for (const key in value) {
      const inner = own(shape, key);
      if (!inner && value[key] !== undefined) found.push({ at: [...at, key], known: Object.keys(shape) });
      else if (inner && typeof value[key] === 'object') collect(inner, value[key], [...at, key], found);
    }
  }
}
