import { useEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import type { Usage } from '../../core/agent/message.ts';
import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import { currentLanguage } from '../../i18n/messages.ts';
import { formatCount } from '../../ui/format.ts';
import { attempt } from '../../workspace/notices.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { currentSettings, priceOf, settingsStore } from '../../workspace/settings/store.ts';
import { t } from './messages.ts';

export function describeTokens(usage: Usage | null | undefined): string | undefined {
  return usage ? t('tokens', { tokens: formatCount(usage.total_tokens) }) : undefined;
}

/** What the model requests in a span cost, and whether all of them have a price. Reused ones were not made. */
function costOf({ spans }: Trace, top: SpanRecord): { dollars: number | undefined; complete: boolean } {
  let dollars: number | undefined;
  let complete = true;
  const pending = [top];
  for (const { ending, exchanges, children } of pending) {
    if (ending?.reused) continue;
    for (const key of children) pending.push(spans.get(key)!);
    for (const { effect, request, response } of exchanges) {
      if (effect !== 'model' || !response || response.demo) continue;
      const price = priceOf(response.model) ?? priceOf(request.model ?? '');
      const { usage } = response;
      if (price && usage)
        dollars = (dollars ?? 0) + (usage.prompt_tokens * price.input + usage.completion_tokens * price.output) / 1e6;
      else complete = false;
    }
  }
  return { dollars, complete };
}

/** The cost of a span that has ended, where the user has given prices. */
export function useCost({ trace }: PageRun, span: SpanRecord): string | undefined {
  const prices = useStore(settingsStore, (settings) => settings.prices);
  useEffect(() => attempt(currentSettings), []);
  return useMemo(() => {
    if (!span.usage || prices.length === 0) return undefined;
    const { dollars, complete } = costOf(trace, span);
    if (dollars === undefined) return undefined;
    const digits = dollars < 1 ? { maximumSignificantDigits: 3 } : {};
    const cost = dollars.toLocaleString(currentLanguage(), { style: 'currency', currency: 'USD', ...digits });
    return complete ? cost : t('atLeast', { cost });
  }, [trace, span, prices]);
}
