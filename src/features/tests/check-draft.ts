import { listOf, parseJson, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import type { RowCheck } from '../../runtime/evaluation/format.ts';
import { check as checkSchema, type Check } from '../../runtime/tests/format.ts';

/** A check as its boxes hold it, valid or not. */
export interface CheckDraft {
  key: string;
  type: RowCheck['type'];
  field: string;
  tool: string;
  /** The expected value, or a call's arguments. */
  text: string;
  /** `text` is JSON, for `equals`. */
  isJson: boolean;
  result: string;
  tolerance: string;
  /** Only an evaluation's judge takes these two. */
  connection: string;
  model: string;
}

export const checkTypes = checkSchema.def.options.flatMap(({ shape }): Check['type'][] => shape.type.def.values);

export const rowCheckTypes = (checkTypes as CheckDraft['type'][]).toSpliced(3, 0, 'judge');

const starters: Partial<Record<CheckDraft['type'], string>> = {
  schema: '{ "type": "object" }',
  code: '// inputs.output, inputs.toolCalls\nreturn inputs.toolCalls.length > 0;',
  maxIterations: '5',
};

export function blankDraft(type: CheckDraft['type']): CheckDraft {
  return {
    key: newId(),
    type,
    field: '',
    tool: '',
    text: starters[type] ?? '',
    isJson: false,
    result: '',
    tolerance: '',
    connection: '',
    model: '',
  };
}

/** Takes a saved test's check, or an evaluation's as it is written, valid or not. */
export function toDraft(check: Check | JsonObject): CheckDraft {
  const { type, value, tools, rubric, arguments: args, result, ...rest } = check as JsonObject;
  const isJson = value !== undefined && typeof value !== 'string';
  const listed = Array.isArray(tools) ? listOf(tools).map(toText).join(', ') : tools;
  return {
    ...blankDraft(type as CheckDraft['type']),
    ...Object.fromEntries(
      (['field', 'tool', 'tolerance', 'connection', 'model'] as const).map((key) => [key, toText(rest[key] ?? '')]),
    ),
    isJson,
    text: isJson ? JSON.stringify(value, null, 2) : toText(value ?? listed ?? rubric ?? args ?? ''),
    result: JSON.stringify(result) ?? '',
  };
}

const toolsIn = (text: string): string[] => text.split(/[\s,，、>]+/).filter(Boolean);

/** An evaluation's check, valid or not. What is no JSON stays text, as it may name a cell. */
export function toRowCheck(draft: CheckDraft): JsonObject {
  const { type, text, isJson } = draft;
  const [field, tool, connection, model] = [draft.field, draft.tool, draft.connection, draft.model].map(
    (box) => box.trim() || undefined,
  );
  const loose = (box: string): Json | undefined => {
    const parsed = tryParseJson(box);
    return parsed === undefined ? box.trim() || undefined : parsed;
  };
  const settings = {
    equals: { field, value: isJson ? tryParseJson(text) : text || undefined },
    contains: { field, value: text },
    pattern: { field, value: text },
    schema: { field, value: loose(text) },
    number: { field, value: loose(text), tolerance: loose(draft.tolerance) },
    judge: { field, rubric: text, connection, model },
    code: { value: text },
    called: { tool, arguments: loose(text), result: loose(draft.result) },
    notCalled: { tool },
    order: { tools: /^\{\{[^{}]*\}\}$/.test(text.trim()) ? text.trim() : toolsIn(text) },
    maxIterations: { value: loose(text) },
  }[type];
  return JSON.parse(JSON.stringify({ type, ...settings })) as JsonObject;
}

/** The check, or the key of what to tell the user. */
export function fromDraft(draft: CheckDraft): Check | 'incomplete' | 'notJson' {
  const { type, field, tool, text, isJson, result, tolerance } = draft;
  const isNumber = type === 'number' || type === 'maxIterations';
  const optional = (json: string): unknown => (json.trim() ? parseJson(json) : undefined);
  try {
    const { data, error } = checkSchema.safeParse({
      type,
      tool: tool.trim(),
      field: field.trim() || undefined,
      tools: toolsIn(text),
      value: type === 'schema' || isNumber || (type === 'equals' && isJson) ? parseJson(text) : text,
      ...(type === 'number' && { tolerance: optional(tolerance) }),
      ...(type === 'called' && { arguments: optional(text), result: optional(result) }),
    });
    return data ?? (error.issues[0]?.code === 'custom' ? 'notJson' : 'incomplete');
  } catch {
    return isNumber ? 'incomplete' : 'notJson';
  }
}
