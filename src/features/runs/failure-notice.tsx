import type { ReactNode } from 'react';
import { findCause, type Failure } from '../../core/failure.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { onDemand } from '../../ui/on-demand.tsx';
import { tokenStore } from '../../workspace/local/token.ts';
import { attempt } from '../../workspace/notices.ts';
import { openSettings, RelayOffer } from '../settings/index.ts';
import { t } from './messages.ts';

/** The settings tab where a failure, or one that caused it, can be put right. */
function cureOf({ code, values: { cause } }: Failure): 'models' | 'credentials' | 'relays' | undefined {
  if (/^(model|settings)\./.test(code)) return 'models';
  if (/^network\.(noCredential|wrongOrigin)$/.test(code)) return 'credentials';
  // A page that the command serves offers the local relay instead.
  if (/^network\.(cors|preflight|mixedContent)$/.test(code) && !tokenStore.getState()) return 'relays';
  if (code === 'network.badRelay' || code === 'relay.redirect') return 'relays';
  return typeof cause === 'object' ? cureOf(cause) : undefined;
}

const SignInNotice = onDemand(async () => (await import('./sign-in.tsx')).SignInNotice);

export interface FailureNoticeProps {
  failure: Failure;
  action?: ReactNode;
  className?: string;
}

export function FailureNotice({ failure, action, className }: FailureNoticeProps): ReactNode {
  const refusal = findCause(failure, 'mcpClient.unauthorized');
  if (refusal?.values.signInAt) {
    const explain = (cause: Failure): ReactNode => <FailureNotice failure={cause} className={className} />;
    return <SignInNotice {...{ failure, refusal, explain, action, className }} />;
  }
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
      <RelayOffer failure={failure} />
    </Notice>
  );
}
