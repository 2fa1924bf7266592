import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeValue, takesFiles } from '../../../core/files/file.ts';
import { convert } from '../../../core/flow/convert.ts';
import type { Slot } from '../../../core/flow/json-schema.ts';
import { fieldTypes, type FieldType, type FlowNode } from '../../../core/flow/types.ts';
import { startsWith } from '../../../core/json-path.ts';
import { toText, type Path } from '../../../core/json.ts';
import { linesOf } from '../../../core/text.ts';
import { IconButton } from '../../../ui/controls/button.tsx';
import { Checkbox } from '../../../ui/controls/checkbox.tsx';
import { FormRow } from '../../../ui/controls/form-row.tsx';
import { Select, type Option } from '../../../ui/controls/select.tsx';
import { TextArea } from '../../../ui/controls/text-area.tsx';
import { viewStore } from '../../../workspace/view.ts';
import { FieldInput, t as types, useDraft } from '../../forms/index.ts';
import { fieldFor } from '../field-elements.ts';
import { useInspected } from '../inspected.ts';
import { t } from '../messages.ts';
import { PartName } from '../part-name.tsx';
import { Entry, RemoveButton } from '../row.tsx';

interface FieldEntryProps {
  at: Path;
  field: Slot;
  taken: readonly string[];
  renamed: (name: string) => FlowNode;
  /** `burst` is set for a keystroke. */
  onChange: (changes: Partial<Slot>, burst?: string) => void;
  onRemove: () => void;
  /** Whether it may be a file. A model can name one as a tool's argument, but cannot answer with one. */
  mayBeFile?: boolean;
  /** Shown while it is unfolded. */
  children?: ReactNode;
}

export function typeOptions(withFiles: boolean): Option<FieldType>[] {
  return fieldTypes
    .filter((type) => withFiles || !takesFiles({ type }))
    .map((value) => ({ value, label: types(value) }));
}

/** One typed field: its name and type, and folded away, the rest. */
export function FieldEntry({
  at,
  field,
  taken,
  renamed,
  onChange,
  onRemove,
  mayBeFile = true,
  children,
}: FieldEntryProps): ReactNode {
  const { name, type = 'text', options } = field;
  const [open, setOpen] = useState(false);
  const [optionLines, setOptionLines] = useDraft(options, () => options?.map(toText).join('\n') ?? '');
  const { id } = useInspected().node;
  // A request to show one of its folded parts unfolds it, once.
  const request = useStore(viewStore, ({ revealed }) =>
    revealed?.nodeId === id && revealed.at && revealed.at.length > at.length && startsWith(revealed.at, at)
      ? revealed
      : undefined,
  );
  const [answered, setAnswered] = useState<typeof request>();
  if (request && request !== answered) {
    setAnswered(request);
    setOpen(true);
  }
  const burst = (part: string): string => [...at, part].join(' ');

  // A file box cannot show any other default, so it could never be removed.
  const losesDefault = (next: FieldType): boolean =>
    field.default !== undefined && takesFiles({ type: next }) !== takesFiles(field);

  function changeOptions(text: string): void {
    const lines = linesOf(text);
    const next = lines.length > 0 ? lines.map((line) => convert(line, type) ?? line) : undefined;
    setOptionLines(text, next);
    onChange({ options: next }, burst('options'));
  }

  return (
    <Entry at={at} label={name}>
      <div className="flex items-start gap-1">
        <PartName label={t('fieldName')} value={name} taken={taken} renamed={renamed} />
        <Select
          aria-label={t('type')}
          className="w-24 shrink-0"
          placeholder={t('anyType')}
          value={field.type}
          options={typeOptions(mayBeFile || takesFiles(field))}
          onChange={(next) => onChange({ type: next, ...(losesDefault(next) && { default: undefined }) })}
        />
        <IconButton
          icon={ChevronRight}
          label={t('moreAbout', { name })}
          aria-expanded={open}
          className={open ? '*:rotate-90' : ''}
          onClick={() => setOpen(!open)}
        />
        <RemoveButton name={name} onRemove={onRemove} />
      </div>
      {open ? (
        <div className="flex flex-col gap-2 px-0.5 pb-1">
          <Checkbox
            label={t('required')}
            checked={field.required ?? false}
            onChange={(required) => onChange({ required: required || undefined })}
          />
          <FormRow label={t('description')}>
            <TextArea
              rows={1}
              value={field.description ?? ''}
              onChange={(text) => onChange({ description: text || undefined }, burst('description'))}
            />
          </FormRow>
          <FormRow label={t('default')} {...fieldFor([...at, 'default'])}>
            <FieldInput
              field={{ name, type, options }}
              value={field.default}
              onChange={(value) => onChange({ default: value }, burst('default'))}
            />
          </FormRow>
          {(type === 'text' || type === 'number' || options) && (
            <FormRow label={t('options')}>
              <TextArea rows={1} placeholder={t('optionsHint')} value={optionLines} onChange={changeOptions} />
            </FormRow>
          )}
          {children}
        </div>
      ) : (
        <Summary field={field} />
      )}
    </Entry>
  );
}

function Summary({ field }: { field: Slot }): ReactNode {
  const facts = [
    field.required && t('required'),
    field.public && t('public'),
    field.default !== undefined && types('byDefault', { value: describeValue(field.default) }),
    field.options?.map(toText).join(' / '),
    field.fields?.map(({ name }) => name).join(', '),
    field.description,
  ].filter(Boolean);
  return facts.length > 0 && <p className="truncate px-1 text-sm text-faint">{facts.join(' · ')}</p>;
}
