import { Download, Hand, Play, Plus, RefreshCw, Square, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { addUp } from '../../adapters/models/prices.ts';
import { errors as tableErrors } from '../../adapters/table/errors.ts';
import { inTableWorker } from '../../adapters/table/in-worker.ts';
import { writeCsv } from '../../adapters/table/write-csv.ts';
import { sameJson } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { deleteBatch, type BatchRecord } from '../../storage/batches.ts';
import { rowId } from '../../storage/waiting.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { formatCount } from '../../ui/format.ts';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { ProgressBar } from '../../ui/progress-bar.tsx';
import { unfinished, type Batch } from '../../workspace/batch/batch.ts';
import { errors } from '../../workspace/batch/errors.ts';
import { withBatchLock } from '../../workspace/batch/locks.ts';
import { continueBatch, failed as hasFailed, type RowFilter } from '../../workspace/batch/run-batch.ts';
import { runningBatchesStore } from '../../workspace/batch/running.ts';
import { download } from '../../workspace/download.ts';
import { attempt } from '../../workspace/notices.ts';
import { currentPricer } from '../../workspace/settings/pricer.ts';
import { forgetDrafts } from '../../workspace/waiting/drafts.ts';
import { FailureNotice } from '../runs/index.ts';
import { reviewRecord } from '../secrets/index.ts';
import { DemoBadge } from '../trace/index.ts';
import { openWaiting } from '../waiting/index.ts';
import { ConventionRows } from './convention-rows.tsx';
import { FileBar } from './file-bar.tsx';
import { t } from './messages.ts';
import { ResultsTable } from './results-table.tsx';
import { RowDetails } from './row-details.tsx';
import { Spent } from './spent.tsx';

async function exportResults({ table, results, asking }: Batch, format: 'csv' | 'xlsx'): Promise<void> {
  const notRun = describeFailure(tableErrors.notRun());
  const rows = table.rows.map(({ cells }, row) => {
    const { output, error } = results[row] ?? {};
    // Under its column's name, which may say that it is a secret.
    const named = Array.from(cells, (cell, index) => ({ [table.columns[index] ?? '']: cell ?? '' }));
    return {
      named,
      output,
      error: output ? '' : error ? describeFailure(error) : asking.has(row) ? t('asking') : notRun,
    };
  });
  const reviewed = await reviewRecord({ columns: table.columns, rows }, 'batch');
  if (!reviewed) return;
  const price = results.some((result) => result?.charges?.length) ? await currentPricer() : undefined;
  const written = reviewed.rows.map(({ named, ...row }, index) => ({
    ...row,
    spending: price && results[index]?.charges && addUp(results[index].charges.map(price)),
    cells: named.flatMap((cell) => Object.values(cell)),
  }));
  const name = `${table.file.replace(/\.\w+$/, '')}-results.${format}`;
  if (format === 'csv') download(name, writeCsv(reviewed.columns, written), 'text/csv');
  else download(name, await inTableWorker('writeWorkbook', { columns: reviewed.columns, sheet: table.sheet }, written));
}

async function discard(id: string): Promise<void> {
  if (
    !(await confirm({ title: t('discardTitle'), message: t('discardHint'), confirmLabel: t('discard'), danger: true }))
  )
    return;
  await withBatchLock(id, () => deleteBatch(id));
  await forgetDrafts();
}

interface BatchViewProps {
  record: BatchRecord;
  batch: Batch;
  onNew: () => void;
}

export function BatchView({ record, batch, onNew }: BatchViewProps): ReactNode {
  const { succeeded, failed, toRetry, demo } = useStore(batch.store);
  const running = useStore(runningBatchesStore, (ids) => ids.includes(batch.id));
  const [onlyFailed, setOnlyFailed] = useState(false);
  const [selected, setSelected] = useState<number>();
  const [conventions, setConventions] = useState(record.conventions);
  const total = batch.table.rows.length;
  // A row that is waiting to be tried again is neither done nor failed yet.
  const failedForGood = failed - toRetry;
  const done = succeeded + failedForGood;
  const runRows = (chosen: RowFilter): Promise<void> => continueBatch({ ...record, conventions }, chosen);
  const { asking } = batch;
  const firstAsking = (): string =>
    rowId(
      batch.id,
      [...asking].reduce((first, row) => Math.min(first, row)),
    );
  const only =
    onlyFailed && failed > 0 ? [...batch.results.keys()].filter((row) => hasFailed(batch.results[row])) : undefined;
  return (
    <>
      <FileBar name={batch.table.file} rows={total}>
        <Button size="sm" variant="ghost" icon={Plus} disabled={running} onClick={onNew}>
          {t('new')}
        </Button>
        <IconButton
          size="sm"
          icon={Trash2}
          label={t('discardBatch')}
          disabled={running}
          onClick={() => attempt(() => discard(batch.id))}
        />
      </FileBar>
      <div className="flex shrink-0 flex-col gap-2 p-3">
        <div className="flex min-h-6 flex-wrap items-center gap-2 tabular-nums">
          <span>{t('done', { done: formatCount(done), total: formatCount(total) })}</span>
          {failedForGood > 0 && (
            <span className="text-danger">{t('failedCount', { failed: formatCount(failedForGood) })}</span>
          )}
          {toRetry > 0 && <span className="text-muted">{t('toRetry', { rows: formatCount(toRetry) })}</span>}
          {asking.size > 0 && (
            <span className="text-warning">{t('askingCount', { rows: formatCount(asking.size) })}</span>
          )}
          <Spent results={batch.results} stamp={running ? Math.floor((50 * done) / total) : -1 - done} />
          {demo && <DemoBadge />}
          <span className="flex-1" />
          {failed > 0 && <Checkbox checked={onlyFailed} onChange={setOnlyFailed} label={t('onlyFailed')} />}
        </div>
        <ProgressBar label={t('progress')} value={done} max={total} />
        {!running && batch.stoppedBy && done < total && (
          <FailureNotice failure={errors.shared({ cause: batch.stoppedBy })} />
        )}
        {!running && failed > 0 && (
          <ConventionRows
            value={conventions}
            failures={batch.results.flatMap((result) => result?.error ?? [])}
            onChange={setConventions}
          />
        )}
        {!sameJson(conventions, record.conventions) && succeeded > 0 && <Hint>{t('keptAsRead')}</Hint>}
        <div className="mt-1 flex flex-wrap gap-1.5">
          {asking.size > 0 && (
            <Button variant="primary" icon={Hand} onClick={() => openWaiting(firstAsking())}>
              {t('answerRows')}
            </Button>
          )}
          {running && (
            <Button icon={Square} onClick={() => attempt(() => batch.stop?.())}>
              {t('stop')}
            </Button>
          )}
          {!running && done + asking.size + batch.underWay.size < total && (
            <Button variant="primary" icon={Play} onClick={() => attempt(() => runRows(unfinished))}>
              {t('resume')}
            </Button>
          )}
          {!running && failed > 0 && (
            <Button icon={RefreshCw} onClick={() => attempt(() => runRows(hasFailed))}>
              {t('retry')}
            </Button>
          )}
          <Button icon={Download} onClick={() => attempt(() => exportResults(batch, 'csv'))}>
            {t('export')}
          </Button>
          <Button icon={Download} onClick={() => attempt(() => exportResults(batch, 'xlsx'))}>
            {t('exportWorkbook')}
          </Button>
        </div>
      </div>
      <ResultsTable
        batch={batch}
        column={record.columns[0]![1]}
        only={only}
        selected={selected}
        onSelect={setSelected}
      />
      {selected !== undefined && (
        <RowDetails
          key={selected}
          record={record}
          batch={batch}
          row={selected}
          running={running}
          onRetry={() => runRows((_result, row) => row === selected)}
          onClose={() => setSelected(undefined)}
        />
      )}
    </>
  );
}
