import type { ReactNode } from 'react';
import { namer } from '../../core/flow/edits/names.ts';
import type { Renamed } from '../../core/flow/edits/rename-parts.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { useInspected } from './inspected.ts';
import { NameInput } from './name-input.tsx';
import { renameWithCode } from './rename-part.ts';

interface PartNameProps {
  label: string;
  value: string;
  taken: readonly string[];
  renamed: (name: string) => FlowNode;
}

/** The name of a field, input, parameter or port. One that the kind would object to is refused. */
export function PartName({ label, value, taken, renamed }: PartNameProps): ReactNode {
  const { program } = useInspected();
  const rename = (name: string): Renamed | string => renameWithCode(program, renamed(name), value, name);
  return <NameInput label={label} value={value} isTaken={(name) => taken.includes(name)} rename={rename} />;
}

export function freeName(wanted: string, taken: readonly string[]): string {
  return namer(taken, '')(wanted);
}
