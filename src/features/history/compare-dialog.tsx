import { useMemo, useState, type ReactNode } from 'react';
import { rootSpan } from '../../core/engine/events.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { Switch } from '../../ui/controls/checkbox.tsx';
import { DiffView } from '../../ui/diff-view.tsx';
import { formatDateTime, formatDuration } from '../../ui/format.ts';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import type { PageRun } from '../../workspace/runs/store.ts';
import { describeTokens, StatusBadge, WayBadge } from '../trace/index.ts';
import { compare, differs, type ComparedRow } from './comparison.ts';
import { t } from './messages.ts';

const pageSize = 50;
const longestText = 4000;

export function CompareDialog({
  left,
  right,
  onClose,
}: {
  left: PageRun;
  right: PageRun;
  onClose: () => void;
}): ReactNode {
  const rows = useMemo(() => compare([left, right]), [left, right]);
  const [onlyDifferences, setOnlyDifferences] = useState(true);
  const [count, setCount] = useState(pageSize);
  const listed = rows.filter((row) => differs(row) || !(onlyDifferences || row.long));
  return (
    <Dialog
      title={t('compareTitle')}
      size="xl"
      onClose={onClose}
      footer={<Switch label={t('onlyDifferences')} checked={onlyDifferences} onChange={setOnlyDifferences} />}
    >
      <div className="grid grid-cols-2 gap-3 border-b pb-3">
        <Heading run={left} />
        <Heading run={right} />
      </div>
      {listed.length === 0 && <p className="py-8 text-center text-muted">{t('noDifferences')}</p>}
      {listed.slice(0, count).map((row) => (
        <Row key={row.key} row={row} />
      ))}
      {listed.length > count && <Button onClick={() => setCount(count + pageSize)}>{t('showMore')}</Button>}
    </Dialog>
  );
}

function Heading({ run: { result, trace, recording, interrupted } }: { run: PageRun }): ReactNode {
  const facts = [
    formatDateTime(trace.span(rootSpan).startedAt),
    result && formatDuration(result.durationMs),
    describeTokens(result?.usage),
  ];
  return (
    <div className="flex flex-wrap items-center gap-2">
      <StatusBadge status={interrupted ? 'interrupted' : (result?.status ?? 'running')} />
      <WayBadge way={recording.way} />
      <span className="text-sm text-muted">{facts.filter(Boolean).join(' · ')}</span>
    </div>
  );
}

function Row({ row }: { row: ComparedRow }): ReactNode {
  const [showsDiff, setShowsDiff] = useState(row.long === true);
  const [before = '', after = ''] = row.texts;
  return (
    <div role="group" aria-label={row.title} className="flex shrink-0 flex-col gap-1.5">
      <div className="flex h-6 items-center gap-2">
        <h3 className="truncate font-medium">{row.title}</h3>
        {differs(row) && <Badge tone="warning">{t('differs')}</Badge>}
        {differs(row) && !row.long && (
          <Button
            size="sm"
            variant="ghost"
            className="ml-auto"
            aria-pressed={showsDiff}
            onClick={() => setShowsDiff(!showsDiff)}
          >
            {t('showDiff')}
          </Button>
        )}
      </div>
      {showsDiff ? (
        <DiffView before={before} after={after} />
      ) : (
        <div className="grid grid-cols-2 gap-3">
          {row.texts.map((text, side) => (
            <pre
              key={side}
              className={`rounded-md bg-subtle p-2 font-mono text-sm wrap-anywhere whitespace-pre-wrap ${text === undefined ? 'text-faint' : ''}`}
            >
              {text === undefined ? t('notRun') : text.length > longestText ? `${text.slice(0, longestText)}…` : text}
            </pre>
          ))}
        </div>
      )}
    </div>
  );
}
