import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useMemo, useRef, useState, type ReactNode } from 'react';
import { describeValue } from '../../core/files/file.ts';
import { own, toText, type JsonObject } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { Cell, VariantSummary } from '../../runtime/evaluation/results.ts';
import { Segmented } from '../../ui/controls/segmented.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { formatCount } from '../../ui/format.ts';
import type { KeptEvaluation } from '../../workspace/evaluation/kept-evaluation.ts';
import { describeKept, labelOf, StatusIcon, VariantName } from './figures.tsx';
import { t } from './messages.ts';

export type Place = Pick<Cell, 'row' | 'variant'>;

/** A case's runs by one variant, and the one to show first: one that did not pass, if there is any. */
export function repeatsAt(evaluation: KeptEvaluation, place: Place): { runs: (Cell | undefined)[]; telling?: Cell } {
  const runs = Array.from({ length: evaluation.record.repeats }, (_, repeat) => evaluation.at({ ...place, repeat }));
  return { runs, telling: runs.find((cell) => cell && cell.status !== 'passed') ?? runs[0] };
}

const brief = (values: JsonObject): string =>
  Object.values(values).map(describeValue).filter(Boolean).join(' · ').slice(0, 200);

/** The outputs that the checks look at, or all if they name none. */
function textOf({ error, output = {} }: Cell, checks: JsonObject[]): string {
  if (error) return describeFailure(error);
  const checked = checks.flatMap(({ field }) => (own(output, toText(field)) === undefined ? [] : toText(field)));
  return brief(checked.length > 0 ? Object.fromEntries(checked.map((name) => [name, output[name] ?? null])) : output);
}

interface ResultGridProps {
  evaluation: KeptEvaluation;
  summaries: VariantSummary[];
  /** Those that have run. It is a new list whenever one has changed. */
  cells: Cell[];
  baseline: number;
  onBaseline: (variant: number) => void;
  selected: Place | undefined;
  onSelect: (place: Place) => void;
}

const rowPx = 34;
const inOrder = (rows: number[]): number[] => [...new Set(rows)].sort((a, b) => a - b);

export function ResultGrid({
  evaluation,
  summaries,
  cells,
  baseline,
  onBaseline,
  selected,
  onSelect,
}: ResultGridProps): ReactNode {
  const { variants, rows: rowCount } = evaluation.record;
  const filters = useMemo(
    () => ({
      all: Array.from({ length: rowCount }, (_, row) => row),
      notPassed: inOrder(cells.flatMap(({ row, status }) => (status === 'passed' ? [] : row))),
      gotWorse: inOrder(summaries.flatMap(({ comparison }) => comparison?.worse ?? [])),
      gotBetter: inOrder(summaries.flatMap(({ comparison }) => comparison?.better ?? [])),
    }),
    [rowCount, cells, summaries],
  );
  const [filter, setFilter] = useState<keyof typeof filters>('all');
  const offered = (Object.keys(filters) as (typeof filter)[]).slice(0, variants.length > 1 ? 4 : 2);
  const rows = filters[filter];
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the page is not built with React Compiler
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPx,
    overscan: 5,
  });
  const gridTemplateColumns = `minmax(14rem, 2fr) repeat(${variants.length}, minmax(8rem, ${variants.length > 1 ? 1 : 2}fr))`;
  return (
    <div className="flex min-h-80 grow basis-0 flex-col overflow-hidden rounded-xl border bg-surface shadow-card">
      <div className="flex flex-wrap items-center justify-between gap-2 border-b px-3 py-2">
        <Segmented
          aria-label={t('show')}
          className="whitespace-nowrap"
          value={filter}
          onChange={setFilter}
          options={offered.map((value) => ({ value, label: `${t(value)} ${formatCount(filters[value].length)}` }))}
        />
        {variants.length > 1 && (
          <label className="flex items-center gap-2 text-sm whitespace-nowrap text-muted">
            {t('baseline')}
            <Select
              aria-label={t('baseline')}
              value={String(baseline)}
              options={variants.map((spec, index) => ({ value: String(index), label: labelOf(spec) }))}
              onChange={(value) => onBaseline(Number(value))}
            />
          </label>
        )}
      </div>
      <div ref={scroller} className="flex-1 scroll-pt-9 overflow-auto text-sm contain-strict">
        <div
          role="table"
          aria-label={t('grid')}
          aria-rowcount={rows.length + 1}
          style={{ minWidth: `${14 + 8 * variants.length}rem` }}
        >
          <div
            role="row"
            aria-rowindex={1}
            className="sticky top-0 z-10 grid h-9 items-center border-b bg-surface"
            style={{ gridTemplateColumns }}
          >
            <div role="columnheader" className="px-3 text-faint">
              {t('case')}
            </div>
            {variants.map((spec, index) => (
              <div key={index} role="columnheader" className="px-2">
                <VariantName index={index} spec={spec} />
              </div>
            ))}
          </div>
          <div role="rowgroup" className="relative" style={{ height: virtualizer.getTotalSize() }}>
            {virtualizer.getVirtualItems().map(({ index, start }) => {
              const row = rows[index] ?? 0;
              return (
                <div
                  key={row}
                  role="row"
                  aria-rowindex={index + 2}
                  className="absolute inset-x-0 grid border-b"
                  style={{ gridTemplateColumns, height: rowPx, top: start }}
                >
                  <RowCells
                    evaluation={evaluation}
                    cells={cells}
                    row={row}
                    chosen={selected?.row === row ? selected.variant : undefined}
                    onSelect={onSelect}
                  />
                </div>
              );
            })}
          </div>
        </div>
        {rows.length === 0 && <p className="p-6 text-center text-faint">{t('noRows')}</p>}
      </div>
    </div>
  );
}

const fills = { passed: 'hover:bg-subtle', failed: 'bg-danger-soft', error: 'bg-warning-soft', notRun: '' };

type RowCellsProps = Pick<ResultGridProps, 'evaluation' | 'cells' | 'onSelect'> & { row: number; chosen?: number };

/** Scrolling draws only the rows that come into view. A new `cells` draws them all again. */
const RowCells = memo(function RowCells({ evaluation, row, chosen, onSelect }: RowCellsProps): ReactNode {
  const { record, source } = evaluation;
  const [asked = '', ...others] = Object.entries(source.cases[row] ?? {}).map(([column, cell]) =>
    (describeKept(column, cell) ?? toText(cell)).slice(0, 200),
  );
  return (
    <>
      <div role="rowheader" className="flex items-center gap-2 px-3">
        <span className="min-w-5 shrink-0 text-faint tabular-nums">{row + 1}</span>
        <span className="flex-1 truncate">{asked}</span>
        <span className="max-w-[35%] truncate text-faint">{others.filter(Boolean).join(' · ')}</span>
      </div>
      {record.variants.map((_spec, variant) => {
        const { runs, telling } = repeatsAt(evaluation, { row, variant });
        const passes = runs.filter((cell) => cell?.status === 'passed').length;
        return (
          <div key={variant} role="cell" className="border-l">
            <button
              type="button"
              aria-pressed={variant === chosen}
              className={`flex size-full items-center gap-1.5 px-2.5 text-left -outline-offset-2 aria-pressed:outline-2 aria-pressed:outline-accent ${fills[telling?.status ?? 'notRun']}`}
              onClick={() => onSelect({ row, variant })}
            >
              <StatusIcon status={telling?.status} />
              {runs.length > 1 && <span className="text-muted tabular-nums">{`${passes}/${runs.length}`}</span>}
              <span className="truncate">{telling && textOf(telling, source.checks)}</span>
            </button>
          </div>
        );
      })}
    </>
  );
});
