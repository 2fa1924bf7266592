import type { ReactNode } from 'react';
import { namer } from '../../core/flow/edits/names.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { pinsStore } from '../../workspace/runs/pins.ts';
import { useInspected } from './inspected.ts';
import { t } from './messages.ts';
import { NameInput, type Outcome } from './name-input.tsx';
import { renameWithCode } from './rename-part.ts';

interface PartNameProps {
  label: string;
  value: string;
  taken: readonly string[];
  renamed: (name: string) => FlowNode;
}

/** The name of a field, input, parameter or port. One that the kind would object to is refused. */
export function PartName({ label, value, taken, renamed }: PartNameProps): ReactNode {
  const { program, node } = useInspected();

  function rename(name: string): Outcome | string {
    const outcome = renameWithCode(program, renamed(name), value, name);
    if (typeof outcome === 'string') return outcome;
    const names = outcome.affected.slice(0, 3).map((reader) => reader.name);
    // Pins are no part of the flow, so a rename could not be undone in them.
    const isPinned = JSON.stringify(pinsStore.getState().get(node.id) ?? null).includes(JSON.stringify(value));
    const warnings = [
      ...(names.length > 0 ? [t('renameAffects', { names: names.join(', '), old: value })] : []),
      ...(isPinned ? [t('renamePinned', { name: node.name, old: value })] : []),
    ];
    return { flow: outcome.flow, warnings };
  }

  return <NameInput label={label} value={value} isTaken={(name) => taken.includes(name)} rename={rename} />;
}

export function freeName(wanted: string, taken: readonly string[]): string {
  return namer(taken, '')(wanted);
}
