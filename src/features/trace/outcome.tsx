import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Trace } from '../../core/engine/trace.ts';
import type { Failure } from '../../core/failure.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { Notice } from '../../ui/notice.tsx';
import { attempt } from '../editor/report.ts';
import { connectModel, openSettings } from '../settings/open-settings.ts';
import { useAnswerSoFar } from './draft.ts';
import type { PageRun } from '../runs/store.ts';
import { t } from './messages.ts';

/**
 * A flow's output, or its answer so far while the run is `live`. One component shows both,
 * so that a long answer is not drawn anew when it ends.
 */
export function FlowOutput({ live, output }: { live: PageRun | undefined; output: JsonObject | undefined }): ReactNode {
  const draft = useAnswerSoFar(output ? undefined : live);
  const entries: [string, Json][] = output ? Object.entries(output) : draft ? [['text', draft]] : [];
  if (output && entries.length === 0) return <p className="text-faint">{t('noOutput')}</p>;
  return entries.map(([name, value], index) => (
    <div key={index} className="min-w-0">
      {(entries.length > 1 || typeof value !== 'string') && (
        <div className="mb-0.5 text-xs wrap-anywhere text-faint">{name}</div>
      )}
      {typeof value === 'string' && value ? <Markdown text={value} streaming={!output} /> : <JsonView value={value} />}
    </div>
  ));
}

/** The settings tab where a failure, or one that caused it, can be put right. */
function remedyOf({ code, values: { cause } }: Failure): 'models' | 'credentials' | undefined {
  if (/^(model|settings)\./.test(code)) return 'models';
  if (/^network\.(noCredential|wrongOrigin)$/.test(code)) return 'credentials';
  return typeof cause === 'object' ? remedyOf(cause) : undefined;
}

export function FailureNotice({ failure, action }: { failure: Failure; action?: ReactNode }): ReactNode {
  const tab = remedyOf(failure);
  const settings = tab && (
    <Button size="sm" onClick={() => attempt(() => openSettings(tab))}>
      {t('openSettings')}
    </Button>
  );
  return (
    <Notice
      tone="danger"
      action={
        (settings ?? action) && (
          <>
            {settings}
            {action}
          </>
        )
      }
    >
      <span className="whitespace-pre-wrap">{describeFailure(failure)}</span>
    </Notice>
  );
}

export function DemoBadge(): ReactNode {
  return (
    <Badge icon={FlaskConical} title={t('demoHint')}>
      {t('demo')}
    </Badge>
  );
}

export function ConnectOffer({ demo }: { demo: Trace['demo'] }): ReactNode {
  if (demo !== 'off-script') return null;
  return (
    <Button variant="primary" className="self-start" onClick={() => attempt(connectModel)}>
      {t('connect')}
    </Button>
  );
}
