import type { ReactNode } from 'react';
import type { Failure } from '../../core/failure.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { attempt } from '../../workspace/notices.ts';
import { openSettings } from '../settings/index.ts';
import { t } from './messages.ts';

/** The settings tab where a failure, or one that caused it, can be put right. */
function cureOf({ code, values: { cause } }: Failure): 'models' | 'credentials' | 'relays' | undefined {
  if (/^(model|settings)\./.test(code)) return 'models';
  if (/^network\.(noCredential|wrongOrigin)$/.test(code)) return 'credentials';
  if (/^network\.(cors|mixedContent|badRelay)$/.test(code)) return 'relays';
  return typeof cause === 'object' ? cureOf(cause) : undefined;
}

interface FailureNoticeProps {
  failure: Failure;
  action?: ReactNode;
  className?: string;
}

export function FailureNotice({ failure, action, className }: FailureNoticeProps): ReactNode {
  const tab = cureOf(failure);
  const actions = (tab ?? action) && (
    <>
      {tab && (
        <Button size="sm" onClick={() => attempt(() => openSettings(tab))}>
          {t(tab === 'relays' ? 'setRelay' : 'openSettings')}
        </Button>
      )}
      {action}
    </>
  );
  return (
    <Notice tone="danger" className={className} action={actions}>
      <span className="whitespace-pre-wrap">{describeFailure(failure)}</span>
    </Notice>
  );
}
