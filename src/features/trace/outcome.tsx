import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Trace } from '../../core/engine/trace.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { attempt } from '../../workspace/notices.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { connectModel } from '../settings/index.ts';
import { useAnswerSoFar } from './live.ts';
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
