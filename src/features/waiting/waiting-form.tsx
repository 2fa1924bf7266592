import type { ReactNode } from 'react';
import type { EffectContext } from '../../core/engine/host.ts';
import type { Waiting } from '../../core/engine/waiting.ts';
import type { Json } from '../../core/json.ts';
import type { AnswerDraft } from '../../workspace/waiting/drafts.ts';
import { ApprovalForm } from './approval-form.tsx';
import { QuestionForm } from './question-form.tsx';

export interface FormParts {
  title: string;
  isQuestion?: boolean;
  /** One line that must stay in sight, however long the form is. */
  summary?: ReactNode;
  form: ReactNode;
  buttons: ReactNode;
}

export interface WaitingFormProps<Item = Waiting> {
  waiting: Item;
  /** Unset until the form is touched. */
  draft: AnswerDraft | undefined;
  onDraft: (draft: AnswerDraft) => void;
  onAnswer: (answer: Json) => void;
  preview: EffectContext['preview'];
  /** Puts the form in its frame: a card of the chat, or a dialog. */
  children: (parts: FormParts) => ReactNode;
}

export function WaitingForm({ waiting, ...props }: WaitingFormProps): ReactNode {
  return waiting.type === 'approval' ? (
    <ApprovalForm waiting={waiting} {...props} />
  ) : (
    <QuestionForm waiting={waiting} {...props} />
  );
}
