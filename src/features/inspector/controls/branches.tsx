import { ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { objectsIn, valueAt, withValueAt } from '../../../core/json-path.ts';
import { toText, type Json, type JsonObject, type Path } from '../../../core/json.ts';
import type { Control } from '../../../nodes/settings.ts';
import { IconButton } from '../../../ui/controls/button.tsx';
import { Checkbox } from '../../../ui/controls/checkbox.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { fieldFor } from '../field-elements.ts';
import { useInspected, useValueAt } from '../inspected.ts';
import { t } from '../messages.ts';
import { freeName, PartName } from '../part-name.tsx';
import { ScriptEditor } from '../references/script-editor.tsx';
import { ValueEditor } from '../references/value-editor.tsx';
import { AddButton, Entry, Group, RemoveButton } from '../row.tsx';

type Operators = Control<'branches'>['operators'];

function newRule(operators: Operators): JsonObject {
  return { left: '', op: operators[0]!.value, right: '' };
}

export function BranchesControl({ control }: { control: Control<'branches'> }): ReactNode {
  const { key, label, hint, operators } = control;
  const { node, planNode, change } = useInspected();
  const at = ['config', key];
  const { value, set } = useValueAt(at);
  const branches = objectsIn(value);
  const ports = planNode.kind?.branching?.ports(planNode.config) ?? [];
  return (
    <Group label={label} hint={hint}>
      {branches.map((branch, index) => {
        const here = [...at, index];
        const port = toText(branch.port);
        const rules = objectsIn(branch.rules);
        const mode = branch.code === undefined ? toText(branch.match ?? 'all') : 'code';
        const setMode = (next: string): void => {
          const { code, unusedCode, ...rest } = branch;
          const script = code ?? unusedCode ?? '';
          const changed =
            next === 'code' ? { code: script } : { match: next, ...(script !== '' && { unusedCode: script }) };
          set(branches.with(index, { ...rest, ...(changed as JsonObject) }));
        };
        return (
          <Entry key={index} at={here} label={port}>
            <div className="flex items-start gap-1">
              <div className="flex min-w-0 flex-1" {...fieldFor([...here, 'port'])}>
                <PartName
                  label={t('portName')}
                  value={port}
                  taken={ports}
                  renamed={(name) => withValueAt(node, [...here, 'port'], name)}
                />
              </div>
              <Select
                aria-label={t('takenWhen')}
                className="w-27 shrink-0"
                value={mode}
                onChange={setMode}
                options={(['all', 'any', 'code'] as const).map((choice) => ({
                  value: choice,
                  label: t(`${choice}Holds`),
                }))}
              />
              {index > 0 && (
                <IconButton
                  icon={ArrowUp}
                  label={t('moveUp', { name: port })}
                  onClick={() => set(branches.toSpliced(index, 1).toSpliced(index - 1, 0, branch))}
                />
              )}
              <RemoveButton name={port} onRemove={() => set(branches.toSpliced(index, 1))} />
            </div>
            {mode === 'code' ? (
              <ScriptEditor
                at={[...here, 'code']}
                aria-label={t('codeOf', { name: port })}
                placeholder="return inputs.total > 100"
                minLines={2}
              />
            ) : (
              <div className="flex flex-col gap-1.5" {...fieldFor([...here, 'rules'])}>
                {rules.map((_rule, position) => (
                  <Rule key={position} at={[...here, 'rules', position]} number={position + 1} operators={operators} />
                ))}
                <AddButton
                  label={t('addRule')}
                  onAdd={() => change(withValueAt(node, [...here, 'rules'], [...rules, newRule(operators)]))}
                />
              </div>
            )}
          </Entry>
        );
      })}
      <AddButton
        label={t('addBranch')}
        onAdd={() => set([...branches, { port: freeName('branch', ports), rules: [newRule(operators)] }])}
      />
    </Group>
  );
}

function Rule({ at, number, operators }: { at: Path; number: number; operators: Operators }): ReactNode {
  const { node, change } = useInspected();
  const read = (key: string): Json | undefined => valueAt(node, [...at, key]);
  const set = (key: string, value: Json | undefined, burst?: string): void =>
    change(withValueAt(node, [...at, key], value), burst);
  const operator = operators.find(({ value }) => value === read('op')) ?? operators[0]!;
  const side = (key: 'left' | 'right'): ReactNode => (
    <div className="flex min-w-0 flex-1" {...fieldFor([...at, key])}>
      <ValueEditor
        at={[...at, key]}
        aria-label={t(key)}
        placeholder={key === 'right' ? t('value') : undefined}
        value={read(key)}
        onChange={(value) => set(key, value, [...at, key].join(' '))}
      />
    </div>
  );
  const name = t('rule', { number });
  return (
    <div role="group" aria-label={name} className="flex flex-col gap-1 border-t pt-1.5" {...fieldFor(at)}>
      <div className="flex items-start gap-1">
        {side('left')}
        <RemoveButton name={name} onRemove={() => change(withValueAt(node, at, undefined))} />
      </div>
      <div className="flex items-start gap-1">
        <Select
          aria-label={t('operator')}
          className="w-34 shrink-0"
          value={operator.value}
          options={operators}
          onChange={(op) => set('op', op)}
        />
        {!operator.unary && side('right')}
      </div>
      {!operator.unary && (
        <Checkbox
          className="self-start px-1 text-sm text-muted"
          label={t('exact')}
          checked={read('exact') === true}
          onChange={(exact) => set('exact', exact || undefined)}
        />
      )}
    </div>
  );
}
