import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Trace } from '../../core/engine/trace.ts';
import type { JsonObject } from '../../core/json.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { attempt } from '../../workspace/notices.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { connectModel } from '../settings/index.ts';
import { useAnswerSoFar } from './live.ts';
import { t } from './messages.ts';
import { OutputView } from './output-view.tsx';

/**
 * A flow's output, or its answer so far while the run is `live`. One component shows both,
 * so that a long answer is not drawn anew when it ends.
 */
export function FlowOutput({ live, output }: { live: PageRun | undefined; output: JsonObject | undefined }): ReactNode {
  const draft = useAnswerSoFar(output ? undefined : live);
  return <OutputView output={output} draft={draft} />;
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
