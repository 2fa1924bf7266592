import type { ReactNode } from 'react';
import { findCause, type Failure } from '../../core/failure.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { attempt } from '../editor/report.ts';
import { openSettings } from '../settings/open-settings.ts';
import { t } from './messages.ts';

/** Whether the user's own relay could cure it. */
export function wantsRelay(failure: Failure): boolean {
  return ['network.cors', 'network.mixedContent'].some((code) => findCause(failure, code));
}

export function FailureNotice({ failure }: { failure: Failure }): ReactNode {
  const action = wantsRelay(failure) && (
    <Button size="sm" onClick={() => attempt(() => openSettings('relays'))}>
      {t('setRelay')}
    </Button>
  );
  return (
    <Notice tone="danger" className="text-sm" action={action}>
      {describeFailure(failure)}
    </Notice>
  );
}
