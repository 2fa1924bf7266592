import { useMemo, type ReactNode } from 'react';
import { addUp } from '../../adapters/models/prices.ts';
import type { RowResult } from '../../storage/batches.ts';
import { describeTokens, formatCost, usePricer } from '../trace/index.ts';
import { t } from './messages.ts';

interface SpentProps {
  results: readonly (RowResult | undefined)[];
  /** Results change in place, and are added up again when this changes. */
  stamp?: number;
}

/** The tokens and the cost of the rows' last tries. */
export function Spent({ results, stamp }: SpentProps): ReactNode {
  const charges = useMemo(
    () => results.flatMap((result) => result?.charges ?? []).filter(({ demo }) => !demo),
    // oxlint-disable-next-line react/exhaustive-deps -- see `stamp`
    [results, stamp],
  );
  const price = usePricer(charges.length > 0);
  const total = useMemo(() => price && addUp(charges.map(price)), [charges, price]);
  if (!total || charges.length === 0) return null;
  const figures = [describeTokens(total.usage), total.cost === null ? t('unknownCost') : formatCost(total.cost)];
  return <span className="text-sm text-faint tabular-nums">{figures.filter(Boolean).join(' · ')}</span>;
}
