import { ArrowLeft, ListTree } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { rootSpan } from '../../core/engine/events.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { isObject } from '../../core/json.ts';
import { sourcesOf } from '../../runtime/runs/sources.ts';
import { Button } from '../../ui/controls/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { formatDuration } from '../../ui/format.ts';
import { openFlow } from '../../workspace/library/navigation.ts';
import { attempt } from '../../workspace/notices.ts';
import { runsStore, type PageRun } from '../../workspace/runs/store.ts';
import { pointOut, reveal } from '../../workspace/view.ts';
import { useFlow } from '../editor/index.ts';
import { FailureNotice, useRunValue, useShownRun } from '../runs/index.ts';
import {
  describeTokens,
  useCost,
  useIsLive,
  useNow,
  useSpan,
  t,
  ConnectOffer,
  DemoBadge,
  FlowOutput,
  selectNodeOf,
  useSelectedSpan,
  Sources,
  SpanDetails,
  SpanList,
  culpritOf,
  StateIcon,
  stateOf,
} from '../trace/index.ts';
import { RunActions } from './run-actions.tsx';

export function TracePanel(): ReactNode {
  const shown = useShownRun();
  const flowId = useFlow(({ id }) => id);
  // Opening a subflow changes the shown run, so the one that the user is following is held here.
  const [held, setHeld] = useState<PageRun>();
  useEffect(
    () =>
      runsStore.subscribe(({ active }, earlier) => {
        if (active.length > earlier.active.length) setHeld(undefined);
      }),
    [],
  );
  const run = held?.file.flows.some(({ id }) => id === flowId) ? held : shown;
  const isBack = held?.file.flows[0].id === flowId && held !== shown;
  useEffect(() => {
    if (isBack) runsStore.setState({ shown: held });
  }, [isBack, held]);

  if (!run)
    return (
      <EmptyState icon={ListTree} title={t('empty')} className="flex-1">
        {t('emptyHint')}
      </EmptyState>
    );
  return <RunTrace key={run.id} run={run} onTravel={() => setHeld(run)} />;
}

function RunTrace({ run, onTravel }: { run: PageRun; onTravel: () => void }): ReactNode {
  const root = useSpan(run, rootSpan);
  const live = useIsLive(run);
  const now = useNow(live);
  const flowId = useFlow(({ id }) => id);
  const selected = useSelectedSpan(({ runId, key }) => (runId === run.id ? key : undefined));
  const scale = useMemo(() => {
    const from = root?.startedAt ?? now;
    const lastKnown = (): number =>
      [...run.trace.spans.values()].reduce((last, span) => Math.max(last, span.endedAt ?? span.startedAt), from);
    return { from, to: root?.endedAt ?? (live ? Math.max(from, now) : lastKnown()) };
  }, [run, root, live, now]);
  const [main] = run.file.flows;

  function choose(key: string, travel: boolean, show = pointOut): void {
    useSelectedSpan.setState({ runId: run.id, key });
    if (travel && !run.trace.span(key).inMain) onTravel();
    attempt(() => selectNodeOf(run, key, travel, show));
  }

  return (
    <>
      {flowId !== main.id && (
        <div className="shrink-0 border-b bg-accent-soft px-1.5 py-1">
          <Button
            variant="ghost"
            size="sm"
            icon={ArrowLeft}
            className="max-w-full"
            onClick={() => attempt(() => openFlow(main.id))}
          >
            <span className="truncate">{t('back', { name: main.name })}</span>
          </Button>
        </div>
      )}
      {root && (
        <Summary
          run={run}
          root={root}
          ms={scale.to - scale.from}
          brief={selected !== undefined}
          onShowFailure={(key) => choose(key, true, reveal)}
        />
      )}
      <SpanList
        run={run}
        selected={selected}
        onSelect={choose}
        scale={scale}
        className="min-h-18 flex-1 contain-strict"
      />
      {selected && (
        <SpanDetails
          run={run}
          spanKey={selected}
          onClose={() => useSelectedSpan.setState({ key: undefined })}
          className="h-[45%] shrink-0 [@container(height<28rem)]:h-[calc(100%-4.5rem)]"
        />
      )}
    </>
  );
}

interface SummaryProps {
  run: PageRun;
  root: SpanRecord;
  ms: number;
  /** Leaves more room for a span's details. */
  brief: boolean;
  onShowFailure: (key: string) => void;
}

function Summary({ run, root, ms, brief, onShowFailure }: SummaryProps): ReactNode {
  const live = useIsLive(run);
  const demo = useRunValue(run, ({ trace }) => trace.demo);
  const state = run.interrupted ? 'interrupted' : stateOf(root, live);
  const { ending, usage } = root;
  const figures = [formatDuration(ms), describeTokens(usage), useCost(run, root)];
  const output = ending?.status === 'succeeded' && isObject(ending.output) ? ending.output : undefined;
  const sources = useMemo(() => (output ? sourcesOf(run.trace) : []), [run, output]);
  const culprit = useMemo(() => ending?.error && culpritOf(run.trace), [run, ending]);
  const showCulprit = culprit && !brief && (
    <Button size="sm" onClick={() => onShowFailure(culprit.key)}>
      {t('showFailure')}
    </Button>
  );
  return (
    <div className="flex shrink-0 flex-col border-b">
      <div className="flex min-h-9 flex-wrap items-center gap-x-1.5 py-1 pr-1.5 pl-3">
        <StateIcon state={state} />
        <span role="status" className="font-medium">
          {t(state)}
        </span>
        <span className="text-sm text-faint tabular-nums">{figures.filter(Boolean).join(' · ')}</span>
        {demo && <DemoBadge />}
      </div>
      <div className="px-3 pb-2 empty:hidden">
        <RunActions run={run} />
      </div>
      {(state === 'running' || output || ending?.error) && (
        <div
          role="group"
          aria-label={t('output')}
          tabIndex={0}
          className={`flex flex-col gap-2 overflow-y-auto border-t px-3 py-2 -outline-offset-2 *:shrink-0 empty:hidden ${brief ? 'max-h-[11cqh] [@container(height<28rem)]:hidden' : 'max-h-[30cqh]'}`}
        >
          <FlowOutput live={ending ? undefined : run} output={output} />
          {ending?.error && <FailureNotice failure={ending.error} action={showCulprit} />}
          <Sources chunks={sources} />
          <ConnectOffer demo={demo} />
        </div>
      )}
    </div>
  );
}
