import { flushSync } from 'react-dom';
import { useId, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Flow } from '../../core/flow/types.ts';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { isSubmitKey } from '../../ui/keyboard.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { commitFlow } from '../../workspace/commit.ts';
import { currentFlow } from '../../workspace/document.ts';
import { afterKeystroke, finishKeystroke } from './keystroke.ts';
import { t } from './messages.ts';
import { Remark } from './row.tsx';

/** The warnings are shown when the box is left. */
export interface Outcome {
  flow: Flow;
  warnings?: string[];
}

interface NameInputProps {
  label: string;
  value: string;
  className?: string;
  isTaken: (name: string) => boolean;
  /** The flow with the new name, or why it cannot have it. */
  rename: (name: string) => Outcome | string;
}

/**
 * Renames with every keystroke, always starting from the flow as it was before the first. So a name that is only
 * passed through, whether taken or matching a broken reference, leaves no trace.
 */
export function NameInput(props: NameInputProps): ReactNode {
  const id = useId();
  const [draft, setDraft] = useState<{ text: string; fault?: string }>();
  const typing = useRef<NameInputProps & { start: Flow; latest: Flow }>(undefined);
  const warnings = useRef<string[]>(undefined);
  const cameFrom = useRef<Element>(null);

  function type(text: string): void {
    setDraft({ ...draft, text });
    afterKeystroke(() => commit(text));
  }

  function commit(text: string): void {
    const flow = currentFlow();
    if (typing.current?.latest !== flow) typing.current = { ...props, start: flow, latest: flow };
    const { value, isTaken, rename, start } = typing.current;
    const name = text.trim();
    const outcome: Outcome | string =
      name === value
        ? { flow: start }
        : !name
          ? t('needsName')
          : isTaken(name)
            ? t('nameTaken', { name })
            : rename(name);
    const refused = typeof outcome === 'string';
    commitFlow(refused ? start : outcome.flow, id);
    warnings.current = refused ? undefined : outcome.warnings;
    typing.current.latest = currentFlow();
    setDraft((latest) => latest && { ...latest, fault: refused ? outcome : undefined });
  }

  /** A refused name stays, with its reason. After F2, the keyboard goes on from the card. */
  function finishOnEnter(event: KeyboardEvent<HTMLInputElement>): void {
    if (!isSubmitKey(event)) return;
    event.preventDefault();
    flushSync(finishKeystroke);
    if (event.currentTarget.ariaInvalid === 'true') return;
    event.currentTarget.blur();
    if (cameFrom.current instanceof HTMLElement && cameFrom.current.closest('.react-flow'))
      cameFrom.current.focus({ preventScroll: true });
  }

  function leave(): void {
    finishKeystroke();
    for (const warning of warnings.current?.splice(0) ?? []) toast(warning, { tone: 'warning', durationMs: 12_000 });
    typing.current = undefined;
    setDraft(undefined);
  }

  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      <TextInput
        aria-label={props.label}
        className={props.className}
        data-name
        spellCheck={false}
        value={draft?.text ?? props.value}
        invalid={draft?.fault !== undefined}
        onChange={type}
        onFocus={({ relatedTarget }) => (cameFrom.current = relatedTarget)}
        onKeyDown={finishOnEnter}
        onBlur={leave}
      />
      <div role="status" className="empty:hidden">
        {draft?.fault && <Remark>{draft.fault}</Remark>}
      </div>
    </div>
  );
}
