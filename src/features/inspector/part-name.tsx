import type { ReactNode } from 'react';
import { namer } from '../../core/flow/edits/names.ts';
import { inputNames, renamePart, withTwinRenamed } from '../../core/flow/edits/rename-parts.ts';
import { prepareNode } from '../../core/flow/prepare.ts';
import type { Flow, FlowNode } from '../../core/flow/types.ts';
import { valueAt, withValueAt } from '../../core/json-path.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { codePlaces } from './form-of.ts';
import { useInspected } from './inspected.ts';
import { NameInput } from './name-input.tsx';
import { renameInputInCode } from './references/code-inputs.ts';

interface PartNameProps {
  label: string;
  value: string;
  taken: readonly string[];
  renamed: (name: string) => FlowNode;
}

/** The name of a field, input, parameter or port. One that the kind would object to is refused. */
export function PartName({ label, value, taken, renamed }: PartNameProps): ReactNode {
  const { program, planNode, node } = useInspected();

  function objections(candidate: FlowNode): string[] {
    const { kind, config } = prepareNode(candidate, kinds);
    const findings = kind?.problems?.({ node: candidate, config, findPlan: program.findPlan }) ?? [];
    return findings.filter(({ warning }) => !warning).map(({ failure }) => describeFailure(failure));
  }

  function withCodeFollowing(edited: FlowNode, name: string): FlowNode {
    const [before, after] = [inputNames(node), inputNames(edited)];
    if (!before.includes(value) || after.includes(value)) return edited;
    return codePlaces(planNode, program.findPlan).reduce((result, at) => {
      const code = valueAt(result, at);
      return typeof code === 'string' ? withValueAt(result, at, renameInputInCode(code, value, name)) : result;
    }, edited);
  }

  function rename(name: string): Flow | string {
    const edited = withCodeFollowing(withTwinRenamed(planNode, renamed(name), value, name, program.findPlan), name);
    const [before, after] = [objections(node), objections(edited)];
    const added = after.length > before.length && after.find((text) => !before.includes(text));
    return added || renamePart(program, kinds, edited, value, name);
  }

  return <NameInput label={label} value={value} isTaken={(name) => taken.includes(name)} rename={rename} />;
}

export function freeName(wanted: string, taken: readonly string[]): string {
  return namer(taken, '')(wanted);
}
