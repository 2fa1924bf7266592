import { excerpt } from '../core/json.ts';
import { errors as evaluationErrors } from '../runtime/evaluation/errors.ts';
import type { EvaluationReport, RowReport } from '../runtime/evaluation/report.ts';
import type { VariantSummary } from '../runtime/evaluation/results.ts';

const mostListed = 20;

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;
const time = (ms: number | null): string =>
  ms === null ? '–' : ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;

function dollars(cost: number | null): string {
  if (cost === null) return 'unknown';
  return `$${cost.toLocaleString('en', cost < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 })}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

function faultsOf({ error, checks }: RowReport): string[] {
  if (error) return [error];
  return checks.flatMap(({ message, expected, actual }) => {
    const sides = [
      expected !== undefined && `Expected ${excerpt(expected)}.`,
      actual !== undefined && `Got ${excerpt(actual)}.`,
    ];
    return message ? [message, ...sides].filter(Boolean).join(' ') : [];
  });
}

function caseName({ row, repeat }: RowReport, hasRepeats: boolean): string {
  return `Row ${row}${hasRepeats ? `, repeat ${repeat}` : ''}`;
}

function faultLine(row: RowReport, hasRepeats: boolean, hasVariants: boolean): string {
  const faults = faultsOf(row).join(' ');
  // The error of a row that cannot be read begins with its number.
  const isNamed = new RegExp(`^Row ${row.row}\\b`).test(faults);
  const place = [!isNamed && caseName(row, hasRepeats), hasVariants && row.variant].filter(Boolean).join(', ');
  return `✗ ${place && `${place}: `}${faults}`;
}

function tableLines(variants: VariantSummary[]): string[] {
  const isJudged = variants.some(({ judges }) => judges.cost !== 0);
  const header = ['Variant', 'Passed', 'Failed', 'Errors', 'Rate', '95% interval', 'Tokens', 'Cost', 'Median', '95th'];
  const lines = variants.map((each) => [
    each.name,
    `${each.passed}/${each.total}`,
    String(each.failed),
    String(each.errors),
    percent(each.passRate),
    each.interval.map(percent).join('–'),
    each.usage?.total_tokens.toLocaleString('en') ?? '–',
    dollars(each.cost),
    time(each.medianMs),
    time(each.p95Ms),
    ...(isJudged ? [dollars(each.judges.cost)] : []),
  ]);
  const all = [isJudged ? [...header, 'Judge'] : header, ...lines];
  const width = (column: number): number => Math.max(...all.map((line) => line[column]?.length ?? 0));
  return all.map((line) => line.map((text, column) => text[column ? 'padStart' : 'padEnd'](width(column))).join('  '));
}

function remarksOn({ name, comparison, flaky }: VariantSummary, baseline: string): string[] {
  const remarks = flaky > 0 ? [`${name}: ${counted(flaky, 'case')} passed in some repeats only.`] : [];
  if (!comparison) return remarks;
  const { better, worse, p, couldBeChance } = comparison;
  const rows = worse.length > 0 ? ` (row ${worse.slice(0, 10).join(', ')}${worse.length > 10 ? ', …' : ''})` : '';
  const verdict = `That ${couldBeChance ? 'could' : 'is unlikely to'} be chance (p ${p < 0.001 ? '< 0.001' : `= ${Number(p.toPrecision(2))}`}).`;
  const change =
    better.length + worse.length === 0
      ? 'no case differs.'
      : `${better.length} better, ${worse.length} worse${rows}. ${verdict}`;
  return [...remarks, `${name} beside ${baseline}: ${change}`];
}

/** The first failures, a table of the variants, and what the figures mean. */
export function toText({ variants, rows, spent, pricesDate }: EvaluationReport): string {
  const hasRepeats = rows.some(({ repeat }) => repeat > 1);
  // After a stop, the rows that were not run would crowd out the real failures.
  const notRun = evaluationErrors.notRun().message;
  const bad = rows.filter(({ status, error }) => status !== 'passed' && error !== notRun);
  const listed = bad.slice(0, mostListed).map((row) => faultLine(row, hasRepeats, variants.length > 1));
  if (bad.length > mostListed) listed.push(`…and ${bad.length - mostListed} more. --json and --junit list them all.`);
  const reused = variants.reduce((total, each) => total + each.reused.requests, 0);
  const saved = variants.reduce<number | null>(
    (total, { reused: { cost } }) => (total === null || cost === null ? null : total + cost),
    0,
  );
  const isUnknown = variants.some(({ cost, judges }) => cost === null || judges.cost === null);
  const remarks = [
    ...variants.flatMap((variant) => remarksOn(variant, variants[0]?.name ?? '')),
    `Made ${counted(spent.requests, 'model request')} (cost: ${dollars(spent.cost)}).` +
      (reused > 0 ? ` Reused ${counted(reused, 'request')} (saved: ${dollars(saved)}).` : ''),
    `List prices are of ${pricesDate}.${isUnknown ? ' Give a missing one with --price MODEL=INPUT,OUTPUT.' : ''}`,
  ];
  return [listed, tableLines(variants), remarks].flatMap((lines) => lines.join('\n') || []).join('\n\n');
}

/** XML 1.0 cannot hold most control characters or half a surrogate pair, even as references. */
function xml(text: string): string {
  return text
    .replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A suite for each variant, and a test case for each run. */
export function toJunit({ variants, rows }: EvaluationReport): string {
  const hasRepeats = rows.some(({ repeat }) => repeat > 1);
  const testCase = (row: RowReport): string => {
    const about = `name="${caseName(row, hasRepeats)}" classname="${xml(row.variant)}" time="${(row.durationMs ?? 0) / 1000}"`;
    if (row.status === 'passed') return `    <testcase ${about}/>`;
    const [tag, faults] = [row.status === 'failed' ? 'failure' : 'error', faultsOf(row)];
    return `    <testcase ${about}><${tag} message="${xml(faults[0] ?? '')}">${xml(faults.join('\n'))}</${tag}></testcase>`;
  };
  const suites = variants.flatMap(({ name, total, failed, errors }) => [
    `  <testsuite name="${xml(name)}" tests="${total}" failures="${failed}" errors="${errors}">`,
    ...rows.filter(({ variant }) => variant === name).map(testCase),
    '  </testsuite>',
  ]);
  return ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites>', ...suites, '</testsuites>', ''].join('\n');
}
