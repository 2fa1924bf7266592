import type { ReactNode } from 'react';
import type { Field } from '../../../core/flow/types.ts';
import { objectsIn, withValueAt } from '../../../core/json-path.ts';
import { toText, type Json } from '../../../core/json.ts';
import type { Control } from '../../../nodes/settings.ts';
import { Checkbox } from '../../../ui/controls/checkbox.tsx';
import { Hint } from '../../../ui/controls/form-row.tsx';
import { useInspected, useSetting, useValueAt } from '../inspected.ts';
import { t } from '../messages.ts';
import { freeName } from '../part-name.tsx';
import { AddButton, Group } from '../row.tsx';
import { FieldEntry } from './field-entry.tsx';

export function FieldsControl({ control: { key, label, hint } }: { control: Control<'fields'> }): ReactNode {
  const { node, planNode, change } = useInspected();
  const at = ['config', key];
  const withDefault = useSetting(key) as Json | undefined;
  // As written, not as parsed: one invalid field must not hide the others, or have them written over.
  const fields = objectsIn(useValueAt(at).value ?? withDefault).map(
    ({ name, type = 'text', options, ...rest }) =>
      ({ name: toText(name), type, ...rest, ...(Array.isArray(options) && { options }) }) as Field,
  );
  const names = fields.map(({ name }) => name);
  const withFields = (list: Field[]): typeof node => withValueAt(node, at, list);
  const withField = (index: number, changes: object): typeof node => {
    const entries = Object.entries({ ...fields[index], ...changes }).filter(([, value]) => value !== undefined);
    return withFields(fields.with(index, Object.fromEntries(entries) as Field));
  };
  return (
    <Group label={label} hint={hint}>
      {fields.map((field, index) => (
        <FieldEntry
          key={index}
          at={[...at, index]}
          field={field}
          taken={names}
          renamed={(name) => withField(index, { name })}
          onChange={(changes, burst) => change(withField(index, changes), burst)}
          onRemove={() => change(withFields(fields.toSpliced(index, 1)))}
        >
          {planNode.kind?.trigger && (
            <div>
              <Checkbox
                label={t('public')}
                checked={field.public ?? false}
                onChange={(isPublic) => change(withField(index, { public: isPublic || undefined }))}
              />
              <Hint>{t('publicHint')}</Hint>
            </div>
          )}
        </FieldEntry>
      ))}
      <AddButton
        label={t('addField')}
        onAdd={() => change(withFields([...fields, { name: freeName('field', names), type: 'text' }]))}
      />
    </Group>
  );
}
