import { CircleAlert, KeyRound, LoaderCircle, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Failure } from '../core/failure.ts';
import { describeFailure } from '../i18n/messages.ts';
import { Button } from '../ui/controls/button.tsx';
import { FormRow } from '../ui/controls/form-row.tsx';
import { TextInput } from '../ui/controls/text-input.tsx';
import { isSubmitKey } from '../ui/keyboard.ts';
import { t } from './messages.ts';

// What is shown before the app itself.

export function Loading(): ReactNode {
  return (
    <div role="status" aria-label={t('loading')} className="grid h-full grow place-items-center">
      <LoaderCircle className="size-5 animate-spin text-faint" />
    </div>
  );
}

function Card({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children: ReactNode }): ReactNode {
  return (
    <main className="grid min-h-full place-items-center p-4">
      <div className="flex w-full max-w-80 flex-col gap-3 rounded-2xl border bg-surface p-5 shadow-card">
        <Icon className="size-9 rounded-xl bg-accent-soft p-2 text-accent" />
        <h1 className="text-lg font-semibold">{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function Unopened({ failure }: { failure: Failure }): ReactNode {
  return (
    <Card icon={CircleAlert} title={t('cannotOpen')}>
      <p role="alert" className="wrap-anywhere whitespace-pre-line text-muted">
        {describeFailure(failure)}
      </p>
      <Button className="self-start" onClick={() => location.reload()}>
        {t('retry')}
      </Button>
    </Card>
  );
}

export function SignIn({ refused, onToken }: { refused: boolean; onToken: (token: string) => void }): ReactNode {
  const [text, setText] = useState('');
  const token = text.trim();
  // A header can carry nothing else, so no server has such a token.
  const isSendable = /^[ -~]*$/.test(token);
  function submit(): void {
    if (token && isSendable) onToken(token);
  }
  return (
    <Card icon={KeyRound} title={t('tokenTitle')}>
      <FormRow label={t('token')} hint={t('tokenHint')} error={(!isSendable || (refused && !text)) && t('wrongToken')}>
        <TextInput
          autoFocus
          type="password"
          value={text}
          onChange={setText}
          onKeyDown={(event) => isSubmitKey(event) && submit()}
        />
      </FormRow>
      <Button variant="primary" disabled={!token || !isSendable} onClick={submit}>
        {t('signIn')}
      </Button>
    </Card>
  );
}
