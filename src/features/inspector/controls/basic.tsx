import type { ReactNode } from 'react';
import { toText } from '../../../core/json.ts';
import type { Control } from '../../../nodes/settings.ts';
import { Switch } from '../../../ui/controls/checkbox.tsx';
import { Hint } from '../../../ui/controls/form-row.tsx';
import { NumberInput } from '../../../ui/controls/number-input.tsx';
import { Segmented } from '../../../ui/controls/segmented.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { TextArea } from '../../../ui/controls/text-area.tsx';
import { fieldFor } from '../field-elements.ts';
import { useProblemsAt, useSetting, useValueAt } from '../inspected.ts';
import { ScriptEditor } from '../references/script-editor.tsx';
import { ValueEditor } from '../references/value-editor.tsx';
import { ProblemLines, Row } from '../row.tsx';

export function TextControl({ control }: { control: Control<'text' | 'json'> }): ReactNode {
  const { label, hint, placeholder } = control;
  const at = ['config', control.key];
  const { value, type } = useValueAt(at);
  const { lines, plain } = control.type === 'text' ? control : { lines: 4, plain: false };
  const shared = { placeholder, onChange: type };
  return (
    <Row at={at} label={label} hint={hint}>
      {plain ? (
        <TextArea {...shared} rows={lines} value={toText(value)} />
      ) : (
        <ValueEditor {...shared} at={at} value={value} title={label} lines={lines} json={control.type === 'json'} />
      )}
    </Row>
  );
}

export function CodeControl({ control: { key, label, hint, placeholder } }: { control: Control<'code'> }): ReactNode {
  const at = ['config', key];
  return (
    <Row at={at} label={label} hint={hint}>
      <ScriptEditor at={at} title={label} placeholder={placeholder} minLines={6} maxLines={24} />
    </Row>
  );
}

export function NumberControl({ control }: { control: Control<'number'> }): ReactNode {
  const { key, label, hint, min, max, integer, scale, placeholder } = control;
  const at = ['config', key];
  const { value, type } = useValueAt(at);
  const shown = (number: unknown): number | undefined =>
    typeof number === 'number' ? number / (scale ?? 1) : undefined;
  const effective = shown(useSetting(key));
  return (
    <Row at={at} label={label} hint={hint}>
      <NumberInput
        {...{ min, max, integer }}
        placeholder={placeholder ?? effective?.toString()}
        value={shown(value)}
        onChange={(number) => type(scale && number !== undefined ? Math.round(number * scale) : number)}
      />
    </Row>
  );
}

export function SwitchControl({ control: { key, label, hint } }: { control: Control<'switch'> }): ReactNode {
  const at = ['config', key];
  const { set } = useValueAt(at);
  return (
    <div {...fieldFor(at)}>
      <Switch label={label} checked={useSetting(key) === true} onChange={set} />
      <Hint>{hint}</Hint>
      <ProblemLines problems={useProblemsAt(at)} />
    </div>
  );
}

export function ChoiceControl({ control: { key, label, hint, choices } }: { control: Control<'choice'> }): ReactNode {
  const at = ['config', key];
  const props = { value: useSetting(key) as string, onChange: useValueAt(at).set, options: choices };
  return (
    <Row at={at} label={label} hint={hint}>
      {choices.length <= 3 ? <Segmented {...props} /> : <Select {...props} />}
    </Row>
  );
}
