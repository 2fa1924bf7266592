import type { ReactNode } from 'react';
import { typeNames } from '../../core/flow/errors.ts';
import { convert } from '../../core/flow/fields.ts';
import type { Field } from '../../core/flow/types.ts';
import { withValueAt } from '../../core/json-path.ts';
import { own, toText, type Json, type JsonObject } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { t } from './messages.ts';
import { useDraft } from './use-draft.ts';

interface FieldsFormProps {
  fields: readonly Field[];
  /** An untouched box is absent, and so is a blank one unless it is for text. Text that does not convert is kept as text, and marked. */
  values: JsonObject;
  onChange: (values: JsonObject) => void;
  /** Marks the required fields that are blank too, as after an attempt to submit. */
  showMissing?: boolean;
}

const examples = { array: '["a", "b"]', object: '{"key": "value"}', datetime: '2027-01-31T09:30:00Z' };

function faultOf(field: Field, value: Json | undefined, showMissing: boolean): string | undefined {
  if (value === undefined || value === null)
    return showMissing && field.required && field.default === undefined ? t('missing') : undefined;
  if (convert(value, field.type) !== undefined) return undefined;
  return t('mustBe', { type: describeFailure(typeNames[field.type]()) });
}

/** Whether every value converts and no required one is blank. */
export function isFilledIn(fields: readonly Field[], values: JsonObject): boolean {
  return fields.every((field) => !faultOf(field, own(values, field.name), true));
}

export function FieldsForm({ fields, values, onChange, showMissing = false }: FieldsFormProps): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      {fields.map((field, index) => {
        const value = own(values, field.name);
        const set = (next: Json | undefined): void => onChange(withValueAt(values, [field.name], next));
        return (
          <FormRow
            key={index}
            label={field.name}
            hint={field.description}
            error={faultOf(field, value, showMissing)}
            action={
              <span className="flex gap-2 text-xs text-faint">
                {value === '' && (
                  <button type="button" className="text-accent hover:underline" onClick={() => set(undefined)}>
                    {t(field.default === undefined ? 'leaveOut' : 'useDefault')}
                  </button>
                )}
                {field.required ? t('required', { type: t(field.type) }) : t(field.type)}
              </span>
            }
          >
            <FieldInput field={field} value={value} onChange={set} />
          </FormRow>
        );
      })}
    </div>
  );
}

interface FieldInputProps {
  field: Field;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
}

export function FieldInput({ field, value, onChange }: FieldInputProps): ReactNode {
  const { type } = field;
  const [text, setDraft] = useDraft(value, () => toText(value));
  const fallback = toText(field.default);
  const choices = field.options?.length ? field.options.map(toText) : type === 'boolean' && ['true', 'false'];

  function change(typed: string): void {
    const absent = type === 'text' ? choices && typed === '' : typed.trim() === '';
    const next = absent ? undefined : (convert(typed, type) ?? typed);
    setDraft(typed, next);
    onChange(next);
  }

  if (choices) {
    const blank = { value: '', label: fallback ? t('byDefault', { value: fallback }) : t('unset') };
    return <Select value={text} onChange={change} options={[blank, ...choices.map((c) => ({ value: c, label: c }))]} />;
  }
  const placeholder = value === '' ? t('emptyText') : fallback || own(examples, type);
  const shared = { value: text, onChange: change, placeholder };
  if (type === 'number' || type === 'datetime') return <TextInput {...shared} />;
  return <TextArea {...shared} rows={1} maxRows={8} className={type === 'text' ? '' : 'font-mono text-sm'} />;
}
