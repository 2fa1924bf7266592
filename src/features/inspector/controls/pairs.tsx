import type { ReactNode } from 'react';
import { isForbiddenHeader } from '../../../adapters/http/forbidden-headers.ts';
import { nameOfKey } from '../../../core/engine/kind.ts';
import { startsWith } from '../../../core/json-path.ts';
import { isObject, type Json } from '../../../core/json.ts';
import type { Control } from '../../../nodes/settings.ts';
import { TextInput } from '../../../ui/controls/text-input.tsx';
import { useDraft } from '../../forms/index.ts';
import { fieldFor } from '../field-elements.ts';
import { useProblemsAt, useValueAt } from '../inspected.ts';
import { t } from '../messages.ts';
import { ValueEditor } from '../references/value-editor.tsx';
import { AddButton, Group, ProblemLines, Remark, RemoveButton } from '../row.tsx';

type Pair = [name: string, value: Json];

/** A row whose name is blank or repeats an earlier one stays on screen, but is not part of the node. */
export function PairsControl({
  control: { key, label, hint, add, headers },
}: {
  control: Control<'pairs'>;
}): ReactNode {
  const at = ['config', key];
  const { value, set, type } = useValueAt(at);
  const [pairs, setDraft] = useDraft(value, (): Pair[] => (isObject(value) ? Object.entries(value) : []));
  const fold = (name: string): string => (headers ? name.trim().toLowerCase() : name.trim());
  const repeats = (list: Pair[], index: number): boolean =>
    list.findIndex(([name]) => fold(name) === fold(list[index]?.[0] ?? name)) < index;

  const problems = useProblemsAt(at);
  const places = pairs.map(([name], index) => (repeats(pairs, index) ? undefined : [...at, name.trim()]));

  function write(list: Pair[], save = type): void {
    const named = list.filter(([name], index) => name.trim() && !repeats(list, index));
    const next = named.length > 0 ? Object.fromEntries(named.map(([name, part]) => [name.trim(), part])) : undefined;
    setDraft(list, next);
    save(next);
  }

  return (
    <Group at={at} entries={places.filter((place) => place !== undefined)} label={label} hint={hint}>
      {pairs.map(([name, part], index) => (
        <div key={index} className="flex flex-col gap-1" {...(places[index] && fieldFor(places[index]))}>
          <div className="flex items-start gap-1">
            <TextInput
              {...(places[index] && fieldFor([...places[index], nameOfKey]))}
              aria-label={t('name')}
              placeholder={t('name')}
              className="w-26 shrink-0"
              spellCheck={false}
              value={name}
              onChange={(text) => write(pairs.with(index, [text, part]))}
            />
            <ValueEditor
              at={[...at, name.trim()]}
              aria-label={t('valueOf', { name })}
              placeholder={t('value')}
              value={part}
              onChange={(next) => write(pairs.with(index, [name, next]))}
            />
            <RemoveButton name={name} onRemove={() => write(pairs.toSpliced(index, 1), set)} />
          </div>
          <ProblemLines
            problems={problems.filter((problem) => places[index] && startsWith(problem.at, places[index]))}
          />
          {name.trim() && repeats(pairs, index) && <Remark>{t('nameTaken', { name })}</Remark>}
          {headers && isForbiddenHeader(name.trim()) && <Remark warning>{t('forbiddenHeader', { name })}</Remark>}
        </div>
      ))}
      <AddButton label={add} onAdd={() => setDraft([...pairs, ['', '']], value)} />
    </Group>
  );
}
