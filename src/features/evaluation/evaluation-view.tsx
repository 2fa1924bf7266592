import { Gauge, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { evaluations } from '../../storage/evaluations.ts';
import { Button } from '../../ui/controls/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import { runningBatchesStore } from '../../workspace/batch/running.ts';
import { loadEvaluation } from '../../workspace/evaluation/kept-evaluation.ts';
import { listEvaluations } from '../../workspace/evaluation/prune.ts';
import { openEvaluation, placesStore } from '../../workspace/evaluation/setup.ts';
import { showEvaluation } from '../../workspace/view.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { EarlierView } from './earlier-view.tsx';
import { t } from './messages.ts';
import { ResultView } from './result-view.tsx';
import { SetupView } from './setup-view.tsx';

export function EvaluationView(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const place = useStore(placesStore, (places) => places[flowId]);
  const running = useStore(runningBatchesStore);
  const listing = useQuery(
    evaluations,
    async () => {
      const records = await listEvaluations(flowId);
      const record = records.find(({ id }) => id === place?.id) ?? records[0];
      return { records, shown: record && (await loadEvaluation(record.id)) };
    },
    `${flowId} ${place?.id}`,
  );
  const tab = place?.tab ?? (listing?.shown ? 'results' : 'setup');
  const setUp = <Button onClick={() => openEvaluation('setup')}>{t('setup')}</Button>;
  return (
    <section aria-label={t('evaluation')} className="@container absolute inset-0 flex flex-col bg-surface">
      <Tabs
        aria-label={t('evaluation')}
        className="flex-1"
        value={tab}
        onChange={(chosen) => openEvaluation(chosen)}
        tabs={(['setup', 'results', 'earlier'] as const).map((value) => ({ value, label: t(value) }))}
        action={
          <Button size="sm" variant="ghost" icon={Workflow} onClick={() => showEvaluation(false)}>
            {t('back')}
          </Button>
        }
      >
        <ErrorBoundary key={tab}>
          {!listing ? null : tab === 'setup' ? (
            <SetupView busy={listing.records.some(({ id }) => running.includes(id))} />
          ) : !listing.shown ? (
            <EmptyState icon={Gauge} title={t('none')} action={setUp} className="flex-1">
              {t('introHint')}
            </EmptyState>
          ) : tab === 'results' ? (
            <ResultView key={listing.shown.record.id} evaluation={listing.shown} />
          ) : (
            <EarlierView records={listing.records} />
          )}
        </ErrorBoundary>
      </Tabs>
    </section>
  );
}
