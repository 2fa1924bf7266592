import { Hand, ListTree, RefreshCw } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { describeFailure } from '../../i18n/messages.ts';
import type { BatchRecord } from '../../storage/batches.ts';
import { rowId } from '../../storage/waiting.ts';
import { Button } from '../../ui/controls/button.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { Notice } from '../../ui/notice.tsx';
import type { Batch } from '../../workspace/batch/batch.ts';
import { debugRow } from '../../workspace/batch/run-batch.ts';
import { attempt } from '../../workspace/notices.ts';
import { FailureNotice } from '../runs/index.ts';
import { DetailsPane, Fold, FlowOutput, SpanTree } from '../trace/index.ts';
import { openWaiting } from '../waiting/index.ts';
import { t } from './messages.ts';
import { Spent } from './spent.tsx';

interface RowDetailsProps {
  record: BatchRecord;
  batch: Batch;
  row: number;
  running: boolean;
  onRetry: () => Promise<void>;
  onClose: () => void;
}

export function RowDetails({ record, batch, row, running, onRetry, onClose }: RowDetailsProps): ReactNode {
  const { table, results, traces } = batch;
  const { number, cells } = table.rows[row]!;
  const { output, error, warning } = results[row] ?? {};
  const isAsking = batch.asking.has(row);
  const ending = output ?? error ?? (isAsking ? results[row] : undefined);
  const run = useMemo(() => ending && traces.open(row), [traces, row, ending]);
  const named = cells.map((cell, index) => [table.columns[index] || t('unnamedColumn', { number: index + 1 }), cell]);
  return (
    <DetailsPane title={t('rowNumber', { number })} onClose={onClose} className="h-[55%] shrink-0">
      {isAsking && (
        <Button size="sm" icon={Hand} className="self-start" onClick={() => openWaiting(rowId(batch.id, row))}>
          {t('answerRow')}
        </Button>
      )}
      {error && <FailureNotice failure={error} />}
      {warning && <Notice tone="warning">{describeFailure(warning)}</Notice>}
      <FlowOutput live={undefined} output={output} />
      <Spent results={[results[row]]} />
      {run && <SpanTree key={run.id} run={run} />}
      {ending && !isAsking && !run && <p className="text-sm text-faint">{t('noTrace')}</p>}
      {error && (
        <Button size="sm" icon={RefreshCw} className="self-start" disabled={running} onClick={() => attempt(onRetry)}>
          {t('retryRow')}
        </Button>
      )}
      {output && (
        <Button
          size="sm"
          icon={ListTree}
          className="self-start"
          title={t('debugRowHint')}
          onClick={() => attempt(() => debugRow(record, batch, row))}
        >
          {t('debugRow')}
        </Button>
      )}
      <Fold title={t('cells')} defaultOpen>
        <JsonView value={Object.fromEntries(named)} />
      </Fold>
    </DetailsPane>
  );
}
