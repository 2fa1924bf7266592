import { useVirtualizer } from '@tanstack/react-virtual';
import { Clock } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { own, toText, type Json } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { Batch } from '../../workspace/batch/batch.ts';
import { StateIcon } from '../trace/index.ts';
import { t } from './messages.ts';

interface ResultsTableProps {
  batch: Batch;
  /** The column that stands for a row. The others show when it is opened. */
  column: number;
  /** The rows to show. Default: all. */
  only: number[] | undefined;
  selected: number | undefined;
  onSelect: (row: number) => void;
}

const rowPx = 28;
const mostOutputs = 20;
const brief = (value: Json | undefined): string => toText(value).slice(0, 200);

export function ResultsTable({ batch, column, only, selected, onSelect }: ResultsTableProps): ReactNode {
  const { table, results, underWay, asking, outputNames } = batch;
  const scroller = useRef<HTMLDivElement>(null);
  const count = only?.length ?? table.rows.length;
  // oxlint-disable-next-line react/incompatible-library -- the page is not built with React Compiler
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPx,
    overscan: 5,
  });
  const outputs = [...outputNames].slice(0, mostOutputs);
  const headings = [t('row'), table.columns[column], ...(outputs.length > 0 ? outputs : [t('result')])];
  const grid = { gridTemplateColumns: `4.5rem minmax(6rem, 2fr) repeat(${headings.length - 2}, minmax(6rem, 3fr))` };
  return (
    <div ref={scroller} className="min-h-24 flex-1 overflow-auto border-t text-sm">
      <div
        role="table"
        aria-label={t('results')}
        aria-rowcount={count + 1}
        style={{ minWidth: `${6 * headings.length - 1.5}rem` }}
      >
        <div
          role="row"
          aria-rowindex={1}
          className="sticky top-0 z-10 grid h-7 items-center border-b bg-surface text-faint"
          style={grid}
        >
          {headings.map((heading, index) => (
            <div key={index} role="columnheader" className="truncate px-2 first:pl-3">
              {heading}
            </div>
          ))}
        </div>
        <div role="rowgroup" className="relative" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = only?.[index] ?? index;
            const { number, cells } = table.rows[row]!;
            const { output, error, warning } = results[row] ?? {};
            const ended = error ? 'failed' : output && (warning ? 'warned' : 'succeeded');
            const state = underWay.has(row) ? 'running' : asking.has(row) ? 'waiting' : ended;
            return (
              <div
                key={row}
                role="row"
                aria-rowindex={index + 2}
                className={`absolute inset-x-0 grid cursor-default items-center border-b ${row === selected ? 'bg-accent-soft' : 'hover:bg-subtle'}`}
                style={{ ...grid, height: rowPx, top: start }}
                onClick={() => onSelect(row)}
              >
                <div role="rowheader" className="flex items-center gap-1.5 pl-3">
                  {state ? (
                    <StateIcon state={state} />
                  ) : (
                    <Clock role="img" aria-label={t('notRun')} className="text-faint" />
                  )}
                  <button
                    type="button"
                    aria-label={t('rowNumber', { number })}
                    className="h-6 min-w-6 rounded text-left text-faint tabular-nums"
                  >
                    {number}
                  </button>
                </div>
                <div role="cell" className="truncate px-2 text-muted">
                  {brief(cells[column])}
                </div>
                {output ? (
                  outputs.map((name) => (
                    <div key={name} role="cell" className="truncate px-2">
                      {brief(own(output, name))}
                    </div>
                  ))
                ) : (
                  <div role="cell" className="col-[3/-1] truncate px-2 text-danger">
                    {state === 'waiting' ? (
                      <span className="text-warning">{t('asking')}</span>
                    ) : (
                      error && describeFailure(error)
                    )}
                  </div>
                )}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
