import type { ReactNode } from 'react';
import { cached } from '../../core/cached.ts';
import { currentLanguage } from '../../i18n/messages.ts';
import type { EvaluationRecord, VariantSpec } from '../../storage/evaluations.ts';
import { formatCount, formatDateTime } from '../../ui/format.ts';
import { nameOf } from '../../workspace/evaluation/setup.ts';
import { formatCost } from '../trace/index.ts';
import { dodge, markWidth } from './dodge.ts';
import { colourOf, labelOf, letterOf, percent } from './figures.tsx';
import { t } from './messages.ts';
import type { ScoresProps } from './scores.tsx';

// Places are percentages, so a plot fills its box while its text and dots keep their size.
const across = (share: number): string => `${100 * share}%`;
const up = (share: number): string => `${100 - 100 * share}%`;

interface PlotProps {
  title: string;
  hint: ReactNode;
  /** The labels under the plot, each at its share of the width. */
  ticks: [share: number, label: string][];
  className: string;
  children: ReactNode;
}

/** Pass rates run upward from 0 to 100%. */
function Plot({ title, hint, ticks, className, children }: PlotProps): ReactNode {
  return (
    <figure className={`flex flex-col rounded-xl border bg-surface p-3 shadow-card ${className}`}>
      <figcaption className="flex flex-wrap items-baseline justify-between gap-x-3">
        <span className="font-medium">{title}</span>
        <span className="text-xs text-faint">{hint}</span>
      </figcaption>
      <div className="relative mt-4 mr-6 mb-5 ml-10 min-h-28 flex-1">
        <svg
          role="img"
          aria-label={title}
          className="absolute size-full overflow-visible fill-faint text-xs tabular-nums"
        >
          {[0, 0.25, 0.5, 0.75, 1].map((share) => (
            <g key={share}>
              <line x2="100%" y1={up(share)} y2={up(share)} className={share ? 'stroke-line' : 'stroke-line-strong'} />
              <text x={-10} y={up(share)} dy={4} textAnchor="end">
                {percent(share)}
              </text>
            </g>
          ))}
          {ticks.map(([share, label]) => (
            <text key={share} x={across(share)} y="100%" dy={18} textAnchor="middle">
              {label}
            </text>
          ))}
          {children}
        </svg>
      </div>
    </figure>
  );
}

/** The least of 1, 2, 4, 6, 8 and 10 times a power of ten that holds the value. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return ([1, 2, 4, 6, 8].find((step) => step * unit >= value) ?? 10) * unit;
}

export function CostPlot({ record, summaries }: ScoresProps): ReactNode {
  // An unknown price has no place on a scale of dollars, so then tokens stand for the cost of all.
  const isPriced = summaries.every(({ cost }) => cost !== null) && summaries.some(({ cost }) => cost);
  const amounts = summaries.map(({ cost, usage }) => (isPriced ? cost : usage?.total_tokens) ?? undefined);
  if (!amounts.some(Boolean)) return null;
  const most = roundUp(Math.max(...amounts.map((amount) => amount ?? 0)));
  const format = (amount: number): string => (isPriced ? formatCost(amount) : formatCount(amount, 'compact'));
  const points = summaries.flatMap(({ passRate, interval }, index) => {
    const amount = amounts[index];
    return amount === undefined ? [] : { index, passRate, interval, amount, x: across(amount / most) };
  });
  const shifts = dodge(points.map(({ amount, passRate }) => ({ x: amount / most, y: passRate })));
  return (
    <Plot
      title={t(isPriced ? 'plot' : 'plotByTokens')}
      hint={t('plotHint')}
      ticks={[0, 0.5, 1].map((share) => [share, format(share * most)])}
      className="min-h-52 @5xl:w-96"
    >
      {/* All the intervals come first, so that none is drawn over another variant's letter. */}
      {points.map(({ index, x, interval: [low, high] }, at) => (
        <line
          key={index}
          transform={`translate(${shifts[at]})`}
          x1={x}
          x2={x}
          y1={up(low)}
          y2={up(high)}
          style={{ stroke: colourOf(index) }}
          strokeWidth={6}
          strokeLinecap="round"
          className="opacity-30"
        />
      ))}
      {points.map(({ index, x, amount, passRate }, at) => (
        <g key={index} transform={`translate(${shifts[at]})`} style={{ color: colourOf(index) }}>
          <title>{`${labelOf(record.variants[index])}: ${percent(passRate)}, ${format(amount)}`}</title>
          <circle cx={x} cy={up(passRate)} r={markWidth / 2} strokeWidth={2} className="fill-current stroke-surface" />
          <text x={x} y={up(passRate)} dy={4} textAnchor="middle" className="fill-on-accent font-semibold">
            {letterOf(index)}
          </text>
        </g>
      ))}
    </Plot>
  );
}

interface Series {
  spec: VariantSpec;
  points: { x: number; passRate: number; record: EvaluationRecord }[];
}

/** `records` are finished, oldest first. They stand evenly spaced, as ten in an hour matter as much as ten in a year. */
export function TimePlot({ records }: { records: EvaluationRecord[] }): ReactNode {
  const xOf = (index: number): number => (index + 0.5) / records.length;
  const byName = new Map<string, Series>();
  for (const [index, record] of records.entries())
    for (const [variant, spec] of record.variants.entries()) {
      const point = { x: xOf(index), passRate: record.figures?.[variant]?.passRate ?? 0, record };
      cached(byName, nameOf(spec), (): Series => ({ spec, points: [] })).points.push(point);
    }
  const series = [...byName.values()];
  // Each series stands a little to the side, or one with the same pass rates would hide another.
  const shiftOf = (index: number): number => (index - (series.length - 1) / 2) * Math.min(10, 40 / series.length);
  const isOneDay = new Set(records.map(({ startedAt }) => new Date(startedAt).toDateString())).size === 1;
  const style = isOneDay ? ({ timeStyle: 'short' } as const) : ({ month: 'short', day: 'numeric' } as const);
  const ticks = records.flatMap(({ startedAt }, index): PlotProps['ticks'] =>
    index % Math.ceil(records.length / 6)
      ? []
      : [[xOf(index), new Date(startedAt).toLocaleString(currentLanguage(), style)]],
  );
  const legend = series.map(({ spec }, index) => (
    <span key={index} className="ml-3 inline-flex items-center gap-1 text-sm text-muted">
      <span className="size-2 rounded-full" style={{ background: colourOf(index) }} />
      {labelOf(spec)}
    </span>
  ));
  return (
    <Plot title={t('overTime')} hint={legend} ticks={ticks} className="h-72">
      {series.map(({ spec, points }, index) => (
        <g key={index} transform={`translate(${shiftOf(index)})`} style={{ color: colourOf(index) }} strokeWidth={2}>
          {points.map(({ x, passRate, record }, at) => {
            const before = points[at - 1];
            const dashes = before?.record.yardstick === record.yardstick ? undefined : '4 5';
            return (
              <g key={record.id}>
                <title>{`${labelOf(spec)}: ${percent(passRate)}, ${formatDateTime(record.startedAt)}`}</title>
                {before && (
                  <line
                    x1={across(before.x)}
                    y1={up(before.passRate)}
                    x2={across(x)}
                    y2={up(passRate)}
                    strokeDasharray={dashes}
                    className="stroke-current"
                  />
                )}
                <circle cx={across(x)} cy={up(passRate)} r={4.5} className="fill-current" />
              </g>
            );
          })}
        </g>
      ))}
    </Plot>
  );
}
