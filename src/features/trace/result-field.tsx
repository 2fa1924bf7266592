import { useState, type ReactNode } from 'react';
import { isObject, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import { LinkButton } from '../../ui/controls/button.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { FieldsForm, fieldsOf, isFilledIn, t as formText, type FormField } from '../forms/index.ts';
import { JsonField, prettyJson } from './json-field.tsx';

/** A tool's result as it is being edited: in a form, or as JSON text, which may be anything. */
export type ResultEdit = { values: JsonObject; fields: readonly FormField[] } | { text: string };

/** Undefined while the edit is not valid. */
export function editedResult(edit: ResultEdit): Json | undefined {
  if ('text' in edit) return tryParseJson(edit.text);
  return isFilledIn(edit.fields, edit.values) ? edit.values : undefined;
}

interface ResultFieldProps {
  label: string;
  hint?: string;
  result: Json;
  /** Unset if the tool declares nothing about its result. */
  schema: JsonObject | undefined;
  onChange: (edit: ResultEdit) => void;
}

export function ResultField({ label, hint, result, schema, onChange }: ResultFieldProps): ReactNode {
  const asForm = (value: Json | undefined): ResultEdit | undefined =>
    schema && isObject(value) ? { values: value, fields: fieldsOf(schema, value) } : undefined;
  const [edit, setEdit] = useState<ResultEdit>(() => asForm(result) ?? { text: prettyJson(result) });
  const change = (next: ResultEdit): void => (setEdit(next), onChange(next));
  const other = 'text' in edit ? asForm(editedResult(edit)) : { text: prettyJson(edit.values) };
  const toggle = other && (
    <LinkButton onClick={() => change(other)}>{formText('text' in edit ? 'asForm' : 'asJson')}</LinkButton>
  );
  if ('text' in edit)
    return (
      <JsonField label={label} hint={hint} action={toggle} text={edit.text} onChange={(text) => change({ text })} />
    );
  return (
    <FormRow label={label} hint={hint} action={toggle} role="group" aria-label={label}>
      <div className="rounded-lg border p-3">
        <FieldsForm {...edit} showMissing onChange={(values) => change({ ...edit, values })} />
      </div>
    </FormRow>
  );
}
