import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { addUp, chargesOf, type Charge, type Pricer } from '../../adapters/models/prices.ts';
import type { Usage } from '../../core/agent/message.ts';
import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import { currentLanguage } from '../../i18n/messages.ts';
import { formatCount } from '../../ui/format.ts';
import { attempt } from '../../workspace/notices.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { currentPricer } from '../../workspace/settings/pricer.ts';
import { settingsStore } from '../../workspace/settings/store.ts';
import { t } from './messages.ts';

export function describeTokens(usage: Usage | null | undefined): string | undefined {
  return usage ? t('tokens', { tokens: formatCount(usage.total_tokens) }) : undefined;
}

/** The model requests in a span that were really made: reused ones were not, and the demo model's are no requests. */
function chargesIn({ spans }: Trace, top: SpanRecord): Charge[] {
  const made = [top].filter(({ ending }) => !ending?.reused);
  for (const { children } of made)
    for (const key of children) {
      const child = spans.get(key);
      if (child && !child.ending?.reused) made.push(child);
    }
  return made.flatMap(({ exchanges }) => chargesOf(exchanges)).filter(({ demo }) => !demo);
}

export function formatCost(dollars: number): string {
  const digits = dollars > 0 && dollars < 1 ? { maximumSignificantDigits: 3 } : {};
  return dollars.toLocaleString(currentLanguage(), { style: 'currency', currency: 'USD', ...digits });
}

/** Undefined until the price list, which loads only once it is wanted, is there. */
export function usePricer(isWanted: boolean): Pricer | undefined {
  const prices = useStore(settingsStore, (settings) => settings.prices);
  const [loaded, setLoaded] = useState<{ price: Pricer }>();
  useEffect(() => {
    if (isWanted) attempt(async () => setLoaded({ price: await currentPricer() }));
  }, [isWanted, prices]);
  return loaded?.price;
}

/** The cost of a span that has ended. Where no price is known, it is `unknown`, by default nothing. */
export function useCost({ trace }: PageRun, span: SpanRecord, unknown?: string): string | undefined {
  const { usage } = span;
  const pricer = usePricer(Boolean(usage));
  return useMemo(() => {
    const costs = usage && pricer ? chargesIn(trace, span).map(pricer) : [];
    const known = costs.filter(({ cost }) => cost !== null);
    if (known.length === 0) return costs.length > 0 ? unknown : undefined;
    const cost = formatCost(addUp(known).cost ?? 0);
    return known.length === costs.length ? cost : t('atLeast', { cost });
  }, [trace, span, usage, pricer, unknown]);
}
