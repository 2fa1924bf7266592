import { Play, Square } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { errors } from '../../runtime/evaluation/errors.ts';
import { Button } from '../../ui/controls/button.tsx';
import { formatCount, formatDateTime } from '../../ui/format.ts';
import { ProgressBar } from '../../ui/progress-bar.tsx';
import { runningBatchesStore } from '../../workspace/batch/running.ts';
import type { KeptEvaluation } from '../../workspace/evaluation/kept-evaluation.ts';
import { goOnWithEvaluation } from '../../workspace/evaluation/run-evaluation.ts';
import { attempt } from '../../workspace/notices.ts';
import { FailureNotice } from '../runs/index.ts';
import { formatCost } from '../trace/index.ts';
import { CellDetails } from './cell-details.tsx';
import { confirmSending } from './changes-step.tsx';
import { labelOf } from './figures.tsx';
import { t } from './messages.ts';
import { CostPlot } from './plots.tsx';
import { ResultGrid, type Place } from './result-grid.tsx';
import { Findings, Ledger, Scores } from './scores.tsx';

export function ResultView({ evaluation }: { evaluation: KeptEvaluation }): ReactNode {
  const { record, source, total } = evaluation;
  const version = useStore(evaluation.store);
  const running = useStore(runningBatchesStore, (ids) => ids.includes(record.id));
  // What people ask of a published version is whether the draft beats it.
  const [baseline, setBaseline] = useState(
    Math.max(
      0,
      record.variants.findIndex(({ type }) => type === 'version'),
    ),
  );
  const [selected, setSelected] = useState<Place>();
  const { summaries, cells } = useMemo(
    () => ({ summaries: evaluation.summarize(baseline), cells: evaluation.done }),
    // oxlint-disable-next-line react/exhaustive-deps -- the cells change in place, and `version` says when
    [evaluation, baseline, version],
  );
  const shared = { record, summaries };
  const isWhole = cells.length === total;
  // A variant that never answered is broken, not worse, and its figures would hide why.
  const broken = summaries.findIndex((summary) => summary.errors === summary.total);
  const cause = cells.find(({ variant }) => variant === broken)?.error;
  const fault = cause && errors.inVariant({ name: labelOf(record.variants[broken]), cause });
  return (
    <div className="relative flex min-h-0 flex-1">
      <div className="@container relative flex min-w-0 flex-1 flex-col gap-3 overflow-y-auto bg-canvas p-4 *:shrink-0">
        <p className="-my-1 text-sm text-faint">
          {[formatDateTime(record.startedAt), t('caseCount', { count: record.rows }), source.description]
            .filter(Boolean)
            .join(' · ')}
        </p>
        {isWhole ? (
          <Findings {...shared} baseline={baseline} />
        ) : (
          <Progress evaluation={evaluation} done={cells.length} running={running} />
        )}
        {isWhole && fault && <FailureNotice failure={fault} />}
        <div className="flex gap-3 @max-5xl:flex-col">
          <div className="flex min-w-0 flex-1 flex-col justify-between rounded-xl border bg-surface shadow-card">
            <Scores {...shared} cells={cells} />
            <Ledger {...shared} cells={cells} />
          </div>
          {summaries.length > 1 && !selected && <CostPlot {...shared} />}
        </div>
        <ResultGrid
          evaluation={evaluation}
          summaries={summaries}
          cells={cells}
          baseline={baseline}
          onBaseline={setBaseline}
          selected={selected}
          onSelect={setSelected}
        />
      </div>
      {selected && (
        <CellDetails
          key={`${selected.row} ${selected.variant}`}
          evaluation={evaluation}
          {...selected}
          onClose={() => setSelected(undefined)}
        />
      )}
    </div>
  );
}

function Progress({
  evaluation,
  done,
  running,
}: {
  evaluation: KeptEvaluation;
  done: number;
  running: boolean;
}): ReactNode {
  const { id, send, maxCost = 0, stoppedBy = [] } = evaluation.record;
  // After a stop, the run itself knows only what was left of the cap.
  const cap = errors.capReached({ cap: maxCost });
  const isCapped = stoppedBy.some(({ code }) => code === cap.code);
  async function goOn(): Promise<void> {
    if (await confirmSending(send, evaluation.total - done)) await goOnWithEvaluation(id, isCapped);
  }
  const label = t('progress', { done: formatCount(done), total: formatCount(evaluation.total) });
  return (
    <div className="flex flex-col gap-2 rounded-xl border bg-surface p-4 shadow-card">
      <div className="flex flex-wrap items-center gap-x-3">
        <h2 className="text-lg font-semibold tabular-nums">{label}</h2>
        <span className="flex-1 text-sm text-faint">{t('unfinished')}</span>
        {running ? (
          <Button icon={Square} onClick={() => evaluation.stop?.()}>
            {t('stop')}
          </Button>
        ) : (
          <Button variant="primary" icon={Play} onClick={() => attempt(goOn)}>
            {isCapped ? t('goOnPaying', { cost: formatCost(maxCost) }) : t('goOn')}
          </Button>
        )}
      </div>
      <ProgressBar label={label} value={done} max={evaluation.total} />
      {!running &&
        stoppedBy.map((failure, index) => (
          <FailureNotice key={index} failure={failure.code === cap.code ? cap : failure} />
        ))}
    </div>
  );
}
