import { CircleCheck, CircleX, Clock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeValue, filesIn, isFile } from '../../core/files/file.ts';
import type { Json } from '../../core/json.ts';
import { readTurns, turnsColumn } from '../../runtime/evaluation/chat-case.ts';
import { currentLanguage } from '../../i18n/messages.ts';
import type { Cell } from '../../runtime/evaluation/results.ts';
import type { VariantSpec } from '../../storage/evaluations.ts';
import { nameOf } from '../../workspace/evaluation/setup.ts';
import { formatCost } from '../trace/index.ts';
import { t } from './messages.ts';

/** None is the green of a pass or the red of a failure. */
const colours = [
  'var(--color-accent)',
  'light-dark(#b45309, #f7a65a)',
  'var(--color-agent)',
  'light-dark(#0b7a70, #3ecfbd)',
  'light-dark(#bd2c7f, #f48cc4)',
  'var(--color-muted)',
];

export const colourOf = (variant: number): string | undefined => colours[variant % colours.length];
export const letterOf = (variant: number): string => String.fromCharCode(65 + variant);

export function labelOf(spec: VariantSpec | undefined): string {
  if (spec?.type === 'version') return t('version', { version: spec.version });
  if (spec?.type === 'prompt') return t('prompt', { number: spec.number });
  return spec?.type === 'model' ? nameOf(spec) || t('otherModel') : t('draft');
}

/** Rounding never shows 100% while something fails, or 0% while something passes. */
export function percent(share: number): string {
  const shown = share > 0 && share < 1 ? Math.min(0.99, Math.max(0.01, share)) : share;
  return shown.toLocaleString(currentLanguage(), { style: 'percent' });
}

export const describeCost = (cost: number | null): string => (cost === null ? t('unknown') : formatCost(cost));

export function VariantName({ index, spec }: { index: number; spec: VariantSpec | undefined }): ReactNode {
  return (
    <span className="flex min-w-0 items-center gap-2 font-medium text-ink" title={labelOf(spec)}>
      <span
        aria-hidden
        className="grid size-5 shrink-0 place-items-center rounded-full text-xs font-semibold text-on-accent"
        style={{ background: colourOf(index) }}
      >
        {letterOf(index)}
      </span>
      <span className="truncate">{labelOf(spec)}</span>
    </span>
  );
}

const marks = {
  passed: [CircleCheck, 'text-success'],
  failed: [CircleX, 'text-danger'],
  error: [TriangleAlert, 'text-warning'],
  notRun: [Clock, 'text-faint'],
} as const;

export function StatusIcon({ status = 'notRun' }: { status?: Cell['status'] }): ReactNode {
  const [Icon, className] = marks[status];
  return <Icon role="img" aria-label={t(status)} className={className} />;
}

/** Text for a cell that cannot be typed: files by name, and earlier turns as they were said. */
export function describeKept(column: string, cell: Json): string | undefined {
  if (typeof cell !== 'object' || cell === null) return undefined;
  if ([cell].flat().every(isFile) && filesIn(cell).length > 0) return describeValue(cell);
  const turns = column === turnsColumn ? readTurns(cell) : undefined;
  return turns?.map(({ message, answer }) => `${message} → ${answer ?? '…'}`).join('\n');
}
