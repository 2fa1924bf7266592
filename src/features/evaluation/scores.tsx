import { CircleHelp, Equal, Gauge, TrendingDown, TrendingUp, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { addUp, priceList } from '../../adapters/models/prices.ts';
import type { Cell, VariantSummary } from '../../runtime/evaluation/results.ts';
import { sum } from '../../runtime/evaluation/statistics.ts';
import type { EvaluationRecord } from '../../storage/evaluations.ts';
import { Badge, toneClasses, type Tone } from '../../ui/badge.tsx';
import { LinkButton } from '../../ui/controls/button.tsx';
import { formatCount, formatDuration } from '../../ui/format.ts';
import { attempt } from '../../workspace/notices.ts';
import { openSettings } from '../settings/index.ts';
import { DemoBadge, formatCost } from '../trace/index.ts';
import { colourOf, describeCost, labelOf, percent, VariantName } from './figures.tsx';
import { t } from './messages.ts';

export interface ScoresProps {
  record: EvaluationRecord;
  summaries: VariantSummary[];
}

interface Finding {
  icon: LucideIcon;
  tone: Tone;
  title: string;
  text: string;
}

function findingOf(
  { comparison, passed, total, interval }: VariantSummary,
  names: { name: string; base: string },
): Finding {
  if (!comparison) {
    const text = t('singleHint', { low: percent(interval[0]), high: percent(interval[1]) });
    return {
      icon: Gauge,
      tone: 'accent',
      title: t('single', { passed: formatCount(passed), total: formatCount(total) }),
      text,
    };
  }
  const [better, worse] = [comparison.better.length, comparison.worse.length];
  if (better + worse === 0) return { icon: Equal, tone: 'neutral', title: t('same', names), text: '' };
  const moved = t('moved', { better: formatCount(better), worse: formatCount(worse) });
  const p = comparison.p < 0.001 ? 'p\u00A0<\u00A00.001' : `p\u00A0=\u00A0${Number(comparison.p.toPrecision(2))}`;
  return comparison.couldBeChance
    ? { icon: CircleHelp, tone: 'warning', title: t('unclear', names), text: `${moved} ${t('moreCases', { p })}` }
    : { icon: TrendingUp, tone: 'success', title: t('better', names), text: `${moved} ${t('unlikely', { p })}` };
}

/** What the figures come to, in a sentence for each variant. */
export function Findings({ record, summaries, baseline }: ScoresProps & { baseline: number }): ReactNode {
  const base = summaries[baseline];
  const findings = summaries.flatMap((summary, index) => {
    if (index === baseline && summaries.length > 1) return [];
    const names = { name: labelOf(record.variants[index]), base: labelOf(record.variants[baseline]) };
    const finding = findingOf(summary, names);
    if (finding.tone === 'success' && summary.passed < (base?.passed ?? 0))
      Object.assign(finding, { icon: TrendingDown, tone: 'danger', title: t('worse', names) });
    if (summary.errors > 0 || base?.errors) finding.text += ` ${t('withErrors')}`;
    return finding;
  });
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(min(100%,20rem),1fr))] gap-3">
      {findings.map(({ icon: Icon, tone, title, text }, index) => (
        <div key={index} className="flex items-center gap-3 rounded-xl border bg-surface p-3 shadow-card">
          <Icon className={`size-9 self-start rounded-lg p-2 ${toneClasses[tone]}`} />
          <div className="min-w-0 wrap-anywhere">
            <h2 className="text-lg font-semibold">{title}</h2>
            <p className="text-sm text-muted">{text}</p>
          </div>
        </div>
      ))}
    </div>
  );
}

export function Scores({ record, summaries, cells }: ScoresProps & { cells: Cell[] }): ReactNode {
  const time = (ms: number | null): string => (ms === null ? '–' : formatDuration(ms));
  const errorsOf = (variant: number): number =>
    cells.filter((cell) => cell.variant === variant && cell.status === 'error').length;
  return (
    <div className="overflow-x-auto px-4 pt-2">
      <table aria-label={t('variants')} className="w-full text-right whitespace-nowrap tabular-nums">
        <thead className="text-sm text-faint">
          <tr className="*:py-1.5 *:font-normal *:not-first:pl-4">
            <th className="text-left">{t('variant')}</th>
            <th className="w-full text-left" title={t('passRateHint')}>
              {t('passRate')}
            </th>
            <th title={t('costHint')}>{t('cost')}</th>
            <th>{t('tokens')}</th>
            <th title={t('medianHint')}>{t('median')}</th>
            <th title={t('p95Hint')}>{t('p95')}</th>
          </tr>
        </thead>
        <tbody>
          {summaries.map(({ passRate, interval: [low, high], passed, total, flaky, ...spent }, index) => (
            <tr key={index} className="border-t *:py-2 *:not-first:pl-4">
              <th scope="row" className="max-w-48 normal-nums">
                <VariantName index={index} spec={record.variants[index]} />
              </th>
              <td title={t('passRateHint')}>
                <div className="flex items-center gap-3">
                  <span className="w-13 shrink-0 text-left text-xl font-semibold">{percent(passRate)}</span>
                  <div className="min-w-32 flex-1">
                    <div
                      aria-hidden
                      className="relative mt-1 h-2 rounded-full bg-hover"
                      style={{ color: colourOf(index) }}
                    >
                      <div
                        className="absolute inset-y-0 rounded-full bg-current opacity-35"
                        style={{ left: `${100 * low}%`, right: `${100 - 100 * high}%` }}
                      />
                      <div
                        className="absolute -top-0.5 size-3 -translate-x-1/2 rounded-full bg-current ring-2 ring-surface"
                        style={{ left: `${100 * passRate}%` }}
                      />
                    </div>
                    <div className="mt-1 flex flex-wrap items-center gap-x-1.5 text-xs text-faint">
                      {t('likely', {
                        passed: formatCount(passed),
                        total: formatCount(total),
                        low: percent(low),
                        high: percent(high),
                      })}
                      {errorsOf(index) > 0 && <Badge tone="warning">{t('errors', { count: errorsOf(index) })}</Badge>}
                      {flaky > 0 && <Badge title={t('flakyHint')}>{t('flaky', { count: flaky })}</Badge>}
                    </div>
                  </div>
                </div>
              </td>
              <td>{describeCost(spent.cost)}</td>
              <td>{spent.usage ? formatCount(spent.usage.total_tokens) : '–'}</td>
              <td>{time(spent.medianMs)}</td>
              <td>{time(spent.p95Ms)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** What was paid, and what was not paid again. */
export function Ledger({ record, summaries, cells }: ScoresProps & { cells: Cell[] }): ReactNode {
  const judges = addUp(summaries.map((summary) => summary.judges));
  const requests = sum(summaries.map(({ reused }) => reused.requests));
  const saved = addUp(summaries.map(({ reused }) => reused)).cost;
  const reused = { requests: formatCount(requests) };
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t px-4 py-2 text-sm text-muted tabular-nums">
      {cells.some(({ demo }) => demo) && <DemoBadge />}
      <span>{t('spent', { cost: describeCost(record.spent) })}</span>
      {requests > 0 && (
        <span className="text-success">
          {saved ? t('reused', { ...reused, cost: formatCost(saved) }) : t('reusedUnpriced', reused)}
        </span>
      )}
      {(judges.usage || judges.cost !== 0) && <span>{t('judges', { cost: describeCost(judges.cost) })}</span>}
      {addUp([...summaries, judges]).cost === null && (
        <LinkButton onClick={() => attempt(() => openSettings('prices'))}>{t('setPrices')}</LinkButton>
      )}
      <span className="ml-auto text-faint">{t('pricesOf', { date: priceList.date })}</span>
    </div>
  );
}
