import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EvaluationRecord } from '../../storage/evaluations.ts';
import { Badge } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/controls/button.tsx';
import { formatDateTime, formatSize } from '../../ui/format.ts';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { evaluationBudget } from '../../workspace/evaluation/prune.ts';
import { discardEvaluation } from '../../workspace/evaluation/run-evaluation.ts';
import { openEvaluation } from '../../workspace/evaluation/setup.ts';
import { attempt } from '../../workspace/notices.ts';
import { describeCost, labelOf, percent } from './figures.tsx';
import { t } from './messages.ts';
import { TimePlot } from './plots.tsx';

async function discard(record: EvaluationRecord): Promise<void> {
  if (await confirm({ title: t('deleteTitle'), message: t('deleteHint'), confirmLabel: t('delete'), danger: true }))
    await discardEvaluation(record);
}

/** `records` are newest first. */
export function EarlierView({ records }: { records: EvaluationRecord[] }): ReactNode {
  const finished = records.filter(({ figures }) => figures).reverse();
  const { count, bytes } = evaluationBudget;
  return (
    <div className="flex-1 bg-canvas">
      <div className="mx-auto flex max-w-6xl flex-col gap-3 p-4">
        {finished.length > 0 && <TimePlot records={finished} />}
        <p className="text-sm text-faint">
          {new Set(finished.map(({ yardstick }) => yardstick)).size > 1 && `${t('otherYardstick')} `}
          {t('kept', { count, size: formatSize(bytes) })}
        </p>
        <ul aria-label={t('earlier')} className="overflow-hidden rounded-xl border bg-surface shadow-card">
          {records.map((record) => (
            <li key={record.id} className="flex items-center pr-2 not-last:border-b hover:bg-subtle">
              <button
                type="button"
                className="flex min-w-0 flex-1 flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5 text-left tabular-nums -outline-offset-2"
                onClick={() => openEvaluation('results', record.id)}
              >
                <span className="w-44 font-medium">{formatDateTime(record.startedAt)}</span>
                <span className="w-24 text-muted">{t('caseCount', { count: record.rows })}</span>
                <span className="flex flex-1 flex-wrap gap-1.5">
                  {record.figures?.map(({ passRate }, index) => (
                    <Badge key={index}>
                      {labelOf(record.variants[index])} <b className="text-ink">{percent(passRate)}</b>
                    </Badge>
                  )) ?? <Badge tone="warning">{t('notFinished')}</Badge>}
                </span>
                <span className="text-sm text-faint">{describeCost(record.spent)}</span>
              </button>
              <IconButton size="sm" icon={Trash2} label={t('delete')} onClick={() => attempt(() => discard(record))} />
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
