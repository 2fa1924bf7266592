import type { ReactNode } from 'react';
import { nameOfKey } from '../../../core/engine/kind.ts';
import { propertiesOf, type Slot } from '../../../core/flow/json-schema.ts';
import { askedInputs, toolParameters } from '../../../core/flow/parameters.ts';
import { isTool, setupOf } from '../../../core/flow/plan.ts';
import { argumentNames } from '../../../core/flow/problems/calls.ts';
import { withKeyRenamed, withValueAt } from '../../../core/json-path.ts';
import { toText } from '../../../core/json.ts';
import type { Control } from '../../../nodes/settings.ts';
import { Hint } from '../../../ui/controls/form-row.tsx';
import { Segmented } from '../../../ui/controls/segmented.tsx';
import { t as types } from '../../forms/index.ts';
import { fieldFor } from '../field-elements.ts';
import { useInspected, useValueAt, type Inspected } from '../inspected.ts';
import { t } from '../messages.ts';
import { freeName, PartName } from '../part-name.tsx';
import { typeOfValue } from '../references/sources.ts';
import { ValueEditor } from '../references/value-editor.tsx';
import { AddButton, Entry, Group, RemoveButton, Row } from '../row.tsx';
import { changeProperty, removeProperty } from '../schema-fields.ts';
import { useRowOrder } from '../use-row-order.ts';
import { StaleNotice } from './stale-notice.tsx';

function declaredInputs({ planNode, program }: Pick<Inspected, 'planNode' | 'program'>): Slot[] {
  return planNode.kind?.inputs?.(setupOf(planNode, program.findPlan)) ?? [];
}

/** An input that the kind declares. On a tool, the model fills it in unless it is fixed. */
export function InputControl({ control }: { control: Control<'input'> }): ReactNode {
  const inspected = useInspected();
  const { node, planNode, program, change } = inspected;
  const { name, label, hint, lines } = control;
  const at = ['inputs', name];
  const { value, type } = useValueAt(at);
  const slot = declaredInputs(inspected).find((other) => other.name === name)!;
  const tool = isTool(planNode);
  const parameters = toolParameters(planNode, program.findPlan);
  const byModel = tool && Object.hasOwn(propertiesOf(parameters), name);
  // On a tool, an empty value still marks the input as fixed.
  const keepsBlank = tool && !planNode.step;

  function choose(filler: 'model' | 'fixed'): void {
    const { name: _name, ...facts } = slot;
    const schema = filler === 'model' ? changeProperty(parameters, name, facts) : removeProperty(parameters, name);
    const stated = node.tool?.parameters || planNode.step ? withValueAt(node, ['tool', 'parameters'], schema) : node;
    change(planNode.step ? stated : withValueAt(stated, at, filler === 'model' ? undefined : (value ?? '')));
  }

  const chooser = (
    <Segmented
      aria-label={t('whoFills', { name: label })}
      value={byModel ? 'model' : 'fixed'}
      onChange={choose}
      options={[
        { value: 'model', label: t('byModel') },
        { value: 'fixed', label: t('fixed') },
      ]}
    />
  );
  const fallback = toText(slot.default);
  const isText = slot.type === 'text' || slot.type === 'datetime';
  return (
    <Row at={at} label={label} hint={hint} action={tool && chooser}>
      {(!byModel || planNode.step || value !== undefined) && (
        <ValueEditor
          at={at}
          title={label}
          lines={lines}
          type={planNode.kind?.borrowsInputs && isText ? 'quotable' : slot.type}
          placeholder={
            control.placeholder ?? (fallback && !keepsBlank ? types('byDefault', { value: fallback }) : undefined)
          }
          value={value}
          onChange={(next) => type(next === '' && (!keepsBlank || byModel) ? undefined : next)}
        />
      )}
      <Hint>{byModel && planNode.step && t('stepValue')}</Hint>
    </Row>
  );
}

/** The inputs that another flow declares, and those that the author names. */
export function InputsControl({ control: { label, hint, add } }: { control: Control<'inputs'> }): ReactNode {
  const inspected = useInspected();
  const { node, planNode, program, change } = inspected;
  const declared = declaredInputs(inspected);
  const borrows = planNode.kind?.borrowsInputs;
  const names = Object.keys(node.inputs);
  const taken = [...names, ...declared.map(({ name }) => name)];
  const own = useRowOrder(names.filter((name) => !declared.some((slot) => slot.name === name)));
  const passed = planNode.step
    ? []
    : planNode.callers.flatMap((caller) => argumentNames(planNode, caller, program.findPlan));
  const wanted = askedInputs(planNode, program.findPlan).find(({ name }) => ![...taken, ...passed].includes(name));
  const fixed = isTool(planNode) && !planNode.step && !borrows;

  function describe({ type = 'text', required, description }: Slot): string {
    const typed = required ? types('required', { type: types(type) }) : types(type);
    return description ? `${typed} · ${description}` : typed;
  }

  if (borrows && declared.length + own.length === 0 && !node.tool?.parameters) return null;
  return (
    <Group label={fixed ? t('fixedInputs') : label} hint={fixed && own.length > 0 ? t('fixedHint') : hint}>
      {borrows && <StaleNotice fields={declared} />}
      {borrows &&
        declared.map((slot) => (
          <div key={slot.name} className="rounded-lg bg-subtle px-2 py-1.5">
            <InputControl control={{ type: 'input', name: slot.name, label: slot.name, hint: describe(slot) }} />
          </div>
        ))}
      {own.map((name, index) => (
        <NamedInput key={index} name={name} taken={borrows ? names : taken} />
      ))}
      {!borrows && (
        <AddButton
          label={add ?? t('addInput')}
          onAdd={() => change(withValueAt(node, ['inputs', wanted?.name ?? freeName('value', taken)], ''))}
        />
      )}
    </Group>
  );
}

function NamedInput({ name, taken }: { name: string; taken: readonly string[] }): ReactNode {
  const { node } = useInspected();
  const at = ['inputs', name];
  const { value, set, type } = useValueAt(at);
  const literal = typeof value === 'string' ? undefined : typeOfValue(value);
  return (
    <Entry at={at} label={name}>
      <div className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-1 gap-y-1.5">
        <div className="flex items-start gap-1" {...fieldFor([...at, nameOfKey])}>
          <PartName
            label={t('inputName')}
            value={name}
            taken={taken}
            renamed={(next) => ({ ...node, inputs: withKeyRenamed(node.inputs, name, next) })}
          />
          {literal && <span className="px-1 text-xs leading-7 text-faint">{types(literal)}</span>}
        </div>
        <div className="col-span-2 flex">
          <ValueEditor
            at={at}
            aria-label={t('valueOf', { name })}
            title={name}
            type="any"
            lines={1}
            value={value}
            onChange={type}
          />
        </div>
        {/* Last in the order of Tab, which goes from the name to the value. */}
        <div className="col-start-2 row-start-1">
          <RemoveButton name={name} onRemove={() => set(undefined)} />
        </div>
      </div>
    </Entry>
  );
}
