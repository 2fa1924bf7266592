import { parseJson, toText } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { check as checkSchema, type Check } from '../../runtime/tests/format.ts';

/** A check as its boxes hold it, valid or not. */
export interface CheckDraft {
  key: string;
  type: Check['type'];
  field: string;
  tool: string;
  /** The expected value, or a call's arguments. */
  text: string;
  /** `text` is JSON, for `equals`. */
  isJson: boolean;
  result: string;
}

export const checkTypes = checkSchema.def.options.flatMap(({ shape }): Check['type'][] => shape.type.def.values);

const starters: Partial<Record<Check['type'], string>> = {
  schema: '{ "type": "object" }',
  code: '// inputs.output, inputs.toolCalls\nreturn inputs.toolCalls.length > 0;',
  maxIterations: '5',
};

export function blankDraft(type: Check['type']): CheckDraft {
  return { key: newId(), type, field: '', tool: '', text: starters[type] ?? '', isJson: false, result: '' };
}

export function toDraft(check: Check): CheckDraft {
  const draft = blankDraft(check.type);
  if ('tools' in check) return { ...draft, text: check.tools.join(', ') };
  if ('value' in check) {
    const isJson = typeof check.value !== 'string';
    const field = ('field' in check && check.field) || '';
    return { ...draft, field, isJson, text: isJson ? JSON.stringify(check.value, null, 2) : toText(check.value) };
  }
  if (check.type === 'notCalled') return { ...draft, tool: check.tool };
  return { ...draft, tool: check.tool, text: toText(check.arguments), result: JSON.stringify(check.result) ?? '' };
}

/** The check, or the key of what to tell the user. */
export function fromDraft({ type, field, tool, text, isJson, result }: CheckDraft): Check | 'incomplete' | 'notJson' {
  const optional = (json: string): unknown => (json.trim() ? parseJson(json) : undefined);
  try {
    const { data, error } = checkSchema.safeParse({
      type,
      tool: tool.trim(),
      field: field.trim() || undefined,
      tools: text.split(/[\s,，、>]+/).filter(Boolean),
      value: type === 'schema' || type === 'maxIterations' || (type === 'equals' && isJson) ? parseJson(text) : text,
      ...(type === 'called' && { arguments: optional(text), result: optional(result) }),
    });
    return data ?? (error.issues[0]?.code === 'custom' ? 'notJson' : 'incomplete');
  } catch {
    return type === 'maxIterations' ? 'incomplete' : 'notJson';
  }
}
