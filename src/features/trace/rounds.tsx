import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { modelResult } from '../../core/engine/kind.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { isObject, type Json } from '../../core/json.ts';
import { defineMessages, describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import type { PageRun } from '../../workspace/runs/store.ts';
import { useRunValue } from '../runs/index.ts';
import { useIsLive, useSpan } from './live.ts';
import { resultOf } from './spans.ts';
import { StateIcon, stateOf } from './status.tsx';

const t = defineMessages({
  rounds: ['Rounds', '各轮结果'],
  round: ['Round {number}', '第 {number} 轮'],
  earlier: ['Earlier rounds', '更早的轮次'],
  later: ['Later rounds', '更晚的轮次'],
  range: ['{from}–{to} of {total}', '第 {from}–{to} 轮，共 {total} 轮'],
});

const shownTogether = 2;

/** A Repeat's rounds side by side, to show what changed from one to the next. It opens on the latest. */
export function Rounds({ run, spanKey }: { run: PageRun; spanKey: string }): ReactNode {
  const keys = run.trace.spans.get(spanKey)?.children ?? [];
  const total = useRunValue(run, () => keys.length) ?? 0;
  const [chosen, setChosen] = useState<number>();
  const last = Math.max(0, total - shownTogether);
  const from = Math.min(chosen ?? last, last);
  const shown = keys.slice(from, from + shownTogether);
  return (
    <section aria-label={t('rounds')} className="flex flex-col gap-1">
      <div className="flex min-h-6 items-center gap-1 text-sm">
        <span className="flex-1 font-medium text-muted">{t('rounds')}</span>
        {last > 0 && (
          <>
            <span className="text-faint tabular-nums">
              {t('range', { from: from + 1, to: from + shown.length, total })}
            </span>
            <IconButton
              size="sm"
              icon={ChevronLeft}
              label={t('earlier')}
              disabled={from === 0}
              onClick={() => setChosen(Math.max(0, from - shownTogether))}
            />
            <IconButton
              size="sm"
              icon={ChevronRight}
              label={t('later')}
              disabled={from === last}
              onClick={() => setChosen(from + shownTogether)}
            />
          </>
        )}
      </div>
      <div className="grid grid-cols-2 gap-2">
        {shown.map((key) => (
          <Round key={key} run={run} spanKey={key} />
        ))}
      </div>
    </section>
  );
}

function Round({ run, spanKey }: { run: PageRun; spanKey: string }): ReactNode {
  const span = useSpan(run, spanKey);
  const live = useIsLive(run);
  if (!span) return null;
  const title = t('round', { number: parseInt(spanKey.slice(spanKey.lastIndexOf('/') + 1)) + 1 });
  return (
    <div role="group" aria-label={title} className="flex min-w-0 flex-col gap-1">
      <div className="flex items-center gap-1.5 text-sm font-medium">
        <StateIcon state={stateOf(span, live)} />
        {title}
      </div>
      {span.ending?.error && <p className="text-sm wrap-anywhere text-danger">{describeFailure(span.ending.error)}</p>}
      {span.ending?.status === 'succeeded' &&
        partsOf(run, span).map(([name, value]) => (
          <div key={name} className="min-w-0">
            {name && <div className="truncate text-xs text-faint">{name}</div>}
            <JsonView value={value} />
          </div>
        ))}
    </div>
  );
}

/** A group's result is shown member by member, each without what only surrounds it, such as usage. */
function partsOf({ trace }: PageRun, span: SpanRecord): [name: string, value: Json][] {
  const output = span.ending?.output;
  const members = span.children.flatMap((key): [string, Json][] => {
    const { role, nodeId = '', name, kind = '', flowId } = trace.spans.get(key)?.subject ?? {};
    const isMember = role === 'step' && flowId === span.subject.flowId && isObject(output);
    const value = isMember ? output[nodeId] : undefined;
    return value === undefined ? [] : [[name ?? nodeId, modelResult(kinds.get(kind), value)]];
  });
  return members.length > 0 ? members : [['', resultOf(span)]];
}
