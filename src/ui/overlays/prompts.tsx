import { Fragment, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { Button, type ButtonProps } from '../controls/button.tsx';
import { FormRow } from '../controls/form-row.tsx';
import { TextInput } from '../controls/text-input.tsx';
import { isSubmitKey } from '../keyboard.ts';
import { t } from '../messages.ts';
import { Dialog } from './dialog.tsx';

interface Question {
  title: string;
  message?: ReactNode;
}

interface Choice<T> {
  value: T;
  label: string;
  variant?: ButtonProps['variant'];
}

interface TextQuestion extends Question {
  label: string;
  initial?: string;
  confirmLabel?: string;
}

const useQueue = create<ReactNode[]>(() => []);
let asked = 0;

function ask<T>(render: (answer: (value?: T) => void) => ReactNode): Promise<T | undefined> {
  return new Promise((resolve) => {
    const prompt = <Fragment key={asked++}>{render(answer)}</Fragment>;
    function answer(value?: T): void {
      useQueue.setState((queue) => queue.filter((other) => other !== prompt), true);
      resolve(value);
    }
    useQueue.setState((queue) => [...queue, prompt], true);
  });
}

/** Resolves to the chosen value, or undefined when dismissed. Focus starts on the primary choice, else on Cancel. */
export function choose<const T>({
  title,
  message,
  choices,
}: Question & { choices: readonly Choice<T>[] }): Promise<T | undefined> {
  const primary = choices.find((choice) => choice.variant === 'primary');
  return ask<T>((answer) => (
    <Dialog
      title={title}
      size={choices.length > 2 ? 'md' : 'sm'}
      onClose={() => answer()}
      footer={
        <>
          <Button data-autofocus={primary ? undefined : true} onClick={() => answer()}>
            {t('cancel')}
          </Button>
          {choices.map((choice) => (
            <Button
              key={choice.label}
              variant={choice.variant}
              data-autofocus={choice === primary || undefined}
              onClick={() => answer(choice.value)}
            >
              {choice.label}
            </Button>
          ))}
        </>
      }
    >
      {message && <div className="wrap-anywhere whitespace-pre-line text-muted">{message}</div>}
    </Dialog>
  ));
}

export async function confirm({
  confirmLabel = t('ok'),
  danger,
  ...question
}: Question & { confirmLabel?: string; danger?: boolean }): Promise<boolean> {
  return (
    (await choose({
      ...question,
      choices: [{ value: true, label: confirmLabel, variant: danger ? 'danger' : 'primary' }],
    })) ?? false
  );
}

/** Resolves to trimmed text that is not empty, or undefined when dismissed. */
export function askText(question: TextQuestion): Promise<string | undefined> {
  return ask<string>((answer) => <TextPrompt {...question} answer={answer} />);
}

function TextPrompt({
  title,
  message,
  label,
  initial = '',
  confirmLabel = t('ok'),
  answer,
}: TextQuestion & { answer: (text?: string) => void }): ReactNode {
  const [draft, setDraft] = useState(initial);
  const text = draft.trim();
  const ready = text !== '';
  return (
    <Dialog
      title={title}
      size="sm"
      onClose={() => answer()}
      confirm={{ children: confirmLabel, disabled: !ready, onClick: () => answer(text) }}
    >
      <FormRow label={label} hint={message}>
        <TextInput
          value={draft}
          onChange={setDraft}
          onFocus={(event) => event.target.select()}
          onKeyDown={(event) => {
            if (!isSubmitKey(event) || !ready) return;
            // Focus returns to the opener at once, and the same key would press it.
            event.preventDefault();
            answer(text);
          }}
        />
      </FormRow>
    </Dialog>
  );
}

/** Shows the questions one at a time. Render it once. */
export function PromptHost(): ReactNode {
  return useQueue((queue) => queue[0]);
}
