import { CircleAlert, Plus, TriangleAlert, X } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { Finding } from '../../core/engine/kind.ts';
import { withCorrected } from '../../core/flow/corrections.ts';
import { startsWith, valueAt, withValueAt } from '../../core/json-path.ts';
import type { Path } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { FormRow, Hint } from '../../ui/controls/form-row.tsx';
import { fieldFor } from './field-elements.ts';
import { useInspected, useProblemsAt } from './inspected.ts';
import { t } from './messages.ts';
import { t as referenceTexts } from './references/messages.ts';

export function Remark({ warning, children }: { warning?: boolean; children: ReactNode }): ReactNode {
  const Icon = warning ? TriangleAlert : CircleAlert;
  return (
    <div className={`flex gap-1 text-sm wrap-anywhere ${warning ? 'text-warning' : 'text-danger'}`}>
      <Icon className="mt-0.5" />
      {children}
    </div>
  );
}

export function ProblemLines({ problems }: { problems: readonly Finding[] }): ReactNode {
  return problems.map((problem, index) => (
    <Remark key={index} warning={problem.warning}>
      <ProblemText problem={problem} />
    </Remark>
  ));
}

/** Braces in a known wrong form are offered a fix. A setting without a control, such as one that the kind does not have, is offered for removal. */
export function ProblemText({
  problem: { failure, at },
  homeless,
}: {
  problem: Finding;
  homeless?: boolean;
}): ReactNode {
  const { node, planNode, program, change } = useInspected();
  const { correct, text: quoted = failure.values.reference } = failure.values;
  const written = valueAt(node, at);
  if (typeof correct === 'string' && typeof quoted === 'string' && typeof written === 'string') {
    const setting = { plan: program.main, findPlan: program.findPlan, reader: planNode };
    const fix = (): void => change(withValueAt(node, at, withCorrected(written, quoted, setting, correct)));
    return (
      <span>
        {describeFailure(failure)}{' '}
        <button type="button" className="font-medium underline" onClick={fix}>
          {referenceTexts('fix')}
        </button>
      </span>
    );
  }
  const isSetting = homeless && (at[0] === 'config' || at[0] === 'retry') && valueAt(node, at) !== undefined;
  if (failure.code !== 'problem.unknownSetting' && !isSetting) return describeFailure(failure);
  return (
    <>
      {describeFailure(failure)}{' '}
      <button type="button" className="font-medium underline" onClick={() => change(withValueAt(node, at, undefined))}>
        {t('remove', { name: String(at.at(-1)) })}
      </button>
    </>
  );
}

interface RowProps {
  at: Path;
  label: string;
  hint?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

/** A labelled control, with the problems of its place in the node. */
export function Row({ at, hint, ...rest }: RowProps): ReactNode {
  const problems = useProblemsAt(at);
  const blocking = new Map(
    problems.flatMap((problem) => (problem.warning ? [] : [[problem.failure.message, problem]])),
  );
  const error = blocking.size > 0 && (
    <span>
      {[...blocking].map(([message, problem], index) => (
        <Fragment key={message}>
          {index > 0 && ' '}
          <ProblemText problem={problem} />
        </Fragment>
      ))}
    </span>
  );
  const note = problems.length > 0 ? <ProblemLines problems={problems} /> : hint;
  return <FormRow {...rest} {...fieldFor(at)} error={error} hint={note} />;
}

/** A heading over several controls. With `at`, it shows the problems there that none of its `entries` does. */
export function Group({
  at,
  entries = [],
  label,
  hint,
  action,
  children,
}: Omit<RowProps, 'at'> & { at?: Path; entries?: Path[] }): ReactNode {
  const problems = useProblemsAt(at ?? []).filter((problem) => !entries.some((entry) => startsWith(problem.at, entry)));
  return (
    <div role="group" aria-label={label} className="flex min-w-0 flex-col gap-1.5" {...(at && fieldFor(at))}>
      <div className="flex items-center justify-between gap-2">
        <span className="text-sm font-medium text-muted">{label}</span>
        {action}
      </div>
      <Hint>{hint}</Hint>
      {children}
      {at && <ProblemLines problems={problems} />}
    </div>
  );
}

/** One entry of a list, with its problems. */
export function Entry({ at, label, children }: Pick<RowProps, 'at' | 'label' | 'children'>): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex flex-col gap-1.5 rounded-lg bg-subtle p-1.5" {...fieldFor(at)}>
      {children}
      <ProblemLines problems={useProblemsAt(at)} />
    </div>
  );
}

/** Stands right after its list's last entry, and moves the focus into the entry that it adds. */
export function AddButton({ label, onAdd }: { label: string; onAdd: () => void }): ReactNode {
  function add(button: HTMLElement): void {
    onAdd();
    queueMicrotask(() => {
      const first = button.previousElementSibling?.querySelector<HTMLElement>('input, [contenteditable]');
      first?.focus();
      if (first instanceof HTMLInputElement) first.select();
    });
  }
  return (
    <Button
      data-repeats
      size="sm"
      variant="ghost"
      icon={Plus}
      className="self-start"
      onClick={(event) => add(event.currentTarget)}
    >
      {label}
    </Button>
  );
}

export function RemoveButton({ name, onRemove }: { name: string; onRemove: () => void }): ReactNode {
  return <IconButton icon={X} label={t('remove', { name })} onClick={onRemove} />;
}
