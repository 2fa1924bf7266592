import { Braces } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { propertiesOf, toSchema, toSlots, typeOf, type Slot } from '../../../core/flow/json-schema.ts';
import type { FlowNode } from '../../../core/flow/types.ts';
import { withValueAt } from '../../../core/json-path.ts';
import { isObject, sameJson, tryParseJson, type JsonObject, type Path } from '../../../core/json.ts';
import type { Control } from '../../../nodes/settings.ts';
import { CodeEditor } from '../../../ui/code-editor.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { FormRow, Hint } from '../../../ui/controls/form-row.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { useDraft } from '../../forms/index.ts';
import { useInspected, useProblemsAt, useSetting } from '../inspected.ts';
import { t } from '../messages.ts';
import { freeName } from '../part-name.tsx';
import { AddButton, Group, Remark } from '../row.tsx';
import { changeProperty, hiddenKeywords, removeProperty, renameProperty } from '../schema-fields.ts';
import { useRowOrder } from '../use-row-order.ts';
import { FieldEntry, typeOptions } from './field-entry.tsx';

interface SchemaProps {
  at: Path;
  schema: JsonObject;
  /** The node with this schema replaced. */
  withSchema: (schema: JsonObject) => FlowNode;
}

/** A schema that asks for nothing is no schema. */
export function SchemaControl({ control: { key, label, hint } }: { control: Control<'schema'> }): ReactNode {
  const { node } = useInspected();
  const at = ['config', key];
  const schema = (useSetting(key) ?? {}) as JsonObject;
  const isBlank = ({ type = 'object', properties: _properties, ...rest }: JsonObject, fields: object): boolean =>
    type === 'object' && Object.keys({ ...rest, ...fields }).length === 0;
  const withSchema = (next: JsonObject): FlowNode =>
    withValueAt(node, at, isBlank(next, propertiesOf(next)) ? undefined : next);
  return <SchemaEditor {...{ at, label, hint, schema, withSchema }} add={t('addField')} />;
}

export function SchemaEditor({
  label,
  hint,
  add,
  ...props
}: SchemaProps & { label: string; hint?: string; add: string }): ReactNode {
  // Only the JSON shows the keywords that can be wrong.
  const isBroken = useProblemsAt(props.at).some(({ failure }) => failure.code === 'problem.badSchema');
  const fitsFields = (props.schema.type ?? 'object') === 'object' && !isBroken;
  const [wantsJson, setWantsJson] = useState(!fitsFields);
  const asJson = wantsJson || !fitsFields;
  const entries = asJson
    ? []
    : Object.keys(propertiesOf(props.schema)).map((name) => [...props.at, 'properties', name]);
  const toggle = (
    <Button
      size="sm"
      variant="ghost"
      icon={Braces}
      aria-pressed={asJson}
      disabled={!fitsFields}
      onClick={() => setWantsJson(!asJson)}
    >
      {t('jsonSchema')}
    </Button>
  );
  return (
    <Group at={props.at} entries={entries} label={label} hint={hint} action={toggle}>
      {asJson ? <SchemaText {...props} /> : <SchemaFields {...props} add={add} />}
    </Group>
  );
}

function SchemaText({ at, schema, withSchema }: SchemaProps): ReactNode {
  const { change } = useInspected();
  const format = (): string => (Object.keys(schema).length > 0 ? JSON.stringify(schema, null, 2) : '');
  const [text, setText] = useState<string>();
  const [held, hold] = useDraft(schema, format);
  const shown = text ?? held;
  const read = (written: string): unknown => tryParseJson(written.trim() || '{}');

  function type(written: string): void {
    const parsed = read(written);
    setText(written);
    hold(written, isObject(parsed) ? parsed : schema);
    if (isObject(parsed)) change(withSchema(parsed), at.join(' '));
  }

  return (
    <>
      <CodeEditor
        language="json"
        aria-label={t('jsonSchema')}
        placeholder={'{"type": "object", "properties": {}}'}
        minLines={5}
        value={shown}
        onChange={type}
        onBlur={() => setText(undefined)}
      />
      {!isObject(read(shown)) && <Remark>{t('schemaNotSaved')}</Remark>}
    </>
  );
}

function SchemaFields({ at, schema, withSchema, add }: SchemaProps & { add: string }): ReactNode {
  const { change } = useInspected();
  const names = useRowOrder(Object.keys(propertiesOf(schema)));
  const slots = toSlots(schema).sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  const added: Partial<Slot> = { type: 'text', required: true };
  return (
    <>
      {slots.map((slot, index) => {
        const place = ['properties', slot.name];
        const part = propertiesOf(schema)[slot.name];
        const hidden = hiddenKeywords(schema, slot);
        return (
          <FieldEntry
            key={index}
            at={[...at, ...place]}
            field={slot}
            mayBeFile={sameJson(at, ['tool', 'parameters'])}
            taken={names}
            renamed={(name) => withSchema(renameProperty(schema, slot.name, name))}
            onChange={(changes, burst) => change(withSchema(changeProperty(schema, slot.name, changes)), burst)}
            onRemove={() => change(withSchema(removeProperty(schema, slot.name)))}
          >
            {isObject(part) && (
              <Inside
                at={[...at, ...place]}
                schema={part}
                withSchema={(next) => withSchema(withValueAt(schema, place, next))}
              />
            )}
            <Hint>{hidden.length > 0 && t('alsoInSchema', { keywords: hidden.join(', ') })}</Hint>
          </FieldEntry>
        );
      })}
      <AddButton
        label={add}
        onAdd={() => change(withSchema(changeProperty(schema, freeName('field', names), added)))}
      />
    </>
  );
}

/** An object's own fields, or the type of a list's items. */
function Inside({ at, schema, withSchema }: SchemaProps): ReactNode {
  const { change } = useInspected();
  const type = typeOf(schema);
  if (type === 'object') {
    return (
      <div className="-mr-2 flex flex-col border-l border-line-strong">
        <SchemaFields {...{ at, schema, withSchema }} add={t('addInnerField')} />
      </div>
    );
  }
  if (type !== 'array') return null;
  const items = isObject(schema.items) ? schema.items : {};
  const withItems = (next: JsonObject): FlowNode => withSchema({ ...schema, items: next });
  return (
    <>
      <FormRow label={t('itemType')}>
        <Select
          placeholder={t('anyType')}
          value={typeOf(items)}
          options={typeOptions(false)}
          onChange={(next) =>
            change(withItems(propertiesOf(toSchema([{ name: 'item', type: next }])).item as JsonObject))
          }
        />
      </FormRow>
      <Inside at={[...at, 'items']} schema={items} withSchema={withItems} />
    </>
  );
}
