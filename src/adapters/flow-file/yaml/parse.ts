import { LineCounter, parseDocument, type Document } from 'yaml';
import { FlowError } from '../../../core/failure.ts';
import { fileErrors } from '../../../core/flow/errors.ts';
import { exceedsDepth, isObject, type Json } from '../../../core/json.ts';
import { limits } from '../../../core/limits.ts';
import { errors } from '../errors.ts';
import { assertMerged } from '../read.ts';

/** YAML 1.2 and only what JSON can hold, whatever the file's directives and tags ask for. */
export const dialect = {
  schema: 'core',
  merge: false,
  resolveKnownTags: false,
  stringKeys: true,
  intAsBigInt: true,
  prettyErrors: false,
} as const;

/** Throws with the line of the first fault. */
export function parseYaml(written: string): Json {
  const text = written.replace(/\r\n?/g, '\n');
  assertMerged(text);
  const lineCounter = new LineCounter();
  const document: Document = parseDocument(text, { ...dialect, lineCounter });
  const [fault] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (fault) {
    const { line } = lineCounter.linePos(fault.pos[0]);
    const opensWithBraces = /(?:^|[:-] )\s*\{\{/.test(text.split('\n')[line - 1] ?? '');
    throw new FlowError(
      opensWithBraces ? errors.bareBraces({ line }) : errors.notYaml({ line, reason: fault.message }),
    );
  }
  const data = resolveAliases(document, text);
  // An alias can stand inside its own anchor.
  if (exceedsDepth(data, limits.jsonDepth)) throw new FlowError(fileErrors.tooDeep({ limit: limits.jsonDepth }));
  return toJson(data);
}

function resolveAliases(document: Document, text: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    const line = text.slice(0, Math.max(0, text.search(/(?<=[:,[-] *)\*\S/))).split('\n').length;
    throw new FlowError(errors.notYaml({ line, reason: (error as Error).message }));
  }
}

/** A copy in which aliases share nothing. As in JSON, an integer too large for a double stays text. */
function toJson(value: unknown): Json {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return value.map(toJson);
  if (!isObject(value)) return value as Json;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, toJson(part)]));
}
