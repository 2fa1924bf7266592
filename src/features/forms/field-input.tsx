import type { ReactNode } from 'react';
import { describeValue, isFile, takesFiles } from '../../core/files/file.ts';
import { convert } from '../../core/flow/convert.ts';
import { own, toText, tryParseJson, type Json } from '../../core/json.ts';
import { Switch } from '../../ui/controls/checkbox.tsx';
import { Segmented } from '../../ui/controls/segmented.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { TextArea } from '../../ui/controls/text-area.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { FileBox } from '../../ui/files/attachments.tsx';
import { optionsOf } from './faults.ts';
import { isChoice, type FormField } from './form-field.ts';
import { t } from './messages.ts';
import { OptionButtons } from './option-buttons.tsx';
import { useDraft } from './use-draft.ts';
import { visibleText } from './visible-text.ts';

export interface FieldInputProps {
  field: FormField;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
}

const examples = { array: '["a", "b"]', object: '{"key": "value"}', datetime: '2027-01-31T09:30:00Z' };

/** How many characters of options fit side by side in a narrow panel, counting the room around each. */
const buttonsWidth = 40;

export function FieldInput(props: FieldInputProps): ReactNode {
  if (takesFiles(props.field)) return <Files {...props} />;
  if (!isChoice(props.field)) return <Box {...props} />;
  return props.field.asButtons ? <OptionButtons {...props} /> : <Choice {...props} />;
}

function Files({ field, value, onChange }: FieldInputProps): ReactNode {
  const multiple = field.type === 'files';
  const fallback = describeValue(field.default);
  return (
    <FileBox
      multiple={multiple}
      files={[value].flat().filter(isFile)}
      placeholder={fallback && t('byDefault', { value: fallback })}
      onChange={(files) => onChange(multiple && files.length > 0 ? files : files[0])}
    />
  );
}

/** A switch and buttons cannot say "not set", so they are for a field that came with a value. */
function Choice({ field, value, onChange }: FieldInputProps): ReactNode {
  const isGiven = field.given?.some((original) => original !== null);
  if (isGiven && !field.options?.length) {
    const state = typeof value === 'boolean' ? t(value ? 'yes' : 'no') : t('unset');
    return (
      <div className="flex items-center gap-2">
        <Switch checked={value === true} onChange={onChange} />
        <span aria-hidden>{state}</span>
      </div>
    );
  }
  const values = field.options?.length ? optionsOf(field) : [true, false];
  const nameOf = (option: Json): string => visibleText(toText(option)) || '""';
  const options = values.map((option, at) => ({ value: nameOf(option), label: nameOf(field.titles?.[at] ?? option) }));
  const shared = {
    value: value === undefined || value === null ? '' : nameOf(value),
    onChange: (name: string) => onChange(values.find((option) => nameOf(option) === name)),
  };
  const width = options.reduce((sum, { label }) => sum + label.replace(/[^ -~]/g, '..').length + 4, 0);
  if (isGiven && width <= buttonsWidth) return <Segmented {...shared} options={options} className="self-start" />;
  const fallback = toText(field.default);
  const blank = { value: '', label: fallback ? t('byDefault', { value: fallback }) : t('unset') };
  return <Select {...shared} options={[blank, ...options]} />;
}

/** Without a type, what reads as JSON is JSON and the rest is text. Text that does not convert is kept as text. */
function Box({ field: { type, default: fallback, given }, value, onChange }: FieldInputProps): ReactNode {
  const [text, setDraft] = useDraft(value, () => {
    if (value && typeof value === 'object' && given) return JSON.stringify(value, null, 2);
    return !type && typeof value === 'string' && tryParseJson(value) !== undefined
      ? JSON.stringify(value)
      : toText(value);
  });

  function change(typed: string): void {
    const read = type ? convert(typed, type) : tryParseJson(typed);
    const next = type !== 'text' && typed.trim() === '' ? undefined : read === undefined ? typed : read;
    setDraft(typed, next);
    onChange(next);
  }

  const blank = value === null ? 'null' : toText(fallback) || own(examples, type ?? '');
  const shared = { value: text, onChange: change, placeholder: value === '' ? t('emptyText') : blank };
  if (type === 'number' || type === 'datetime') return <TextInput {...shared} className="tabular-nums" />;
  return <TextArea {...shared} rows={1} maxRows={8} className={type === 'text' ? '' : 'font-mono text-sm'} />;
}
