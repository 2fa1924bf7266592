import type { ReactNode } from 'react';
import { describeCall, succeeded, type Entry } from '../../adapters/recording/entry.ts';
import type { GuardOptions } from '../../adapters/recording/guard.ts';
import { toText } from '../../core/json.ts';
import { choose } from '../../ui/prompts.tsx';
import { t } from './debugger-messages.ts';

export const askBeforeRepeat: GuardOptions['ask'] = ({ call, earlier, reason }) =>
  choose<'send' | 'reuse'>({
    title: t('repeatTitle'),
    message: (
      <div className="flex flex-col gap-2">
        {t(reason)}
        <Call entry={call} />
        {reason === 'similar' && (
          <>
            {t('earlierCall')}
            <Call entry={earlier!} />
          </>
        )}
      </div>
    ),
    choices: [
      { value: 'send', label: t('send'), variant: 'danger' },
      ...(earlier && succeeded(earlier) ? [{ value: 'reuse', label: t('reuse'), variant: 'primary' } as const] : []),
    ],
  });

function Call({ entry }: { entry: Entry }): ReactNode {
  return (
    <pre className="rounded-md bg-subtle p-2 font-mono text-sm wrap-anywhere whitespace-pre-wrap text-ink">
      {`${describeCall(entry)}\n${toText(entry.request.body ?? entry.request.arguments).slice(0, 400)}`.trim()}
    </pre>
  );
}
