import { Bot, ChevronRight, ListPlus, ListTree, RefreshCw, StepForward } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { answerText, speakersOf } from '../../core/agent/conversation.ts';
import type { Failure } from '../../core/failure.ts';
import { kinds } from '../../nodes/kinds.ts';
import type { TurnRecord } from '../../storage/conversations.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { formatDuration } from '../../ui/format.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { attempt, reportError } from '../../workspace/notices.ts';
import { followRun, loadRun } from '../../workspace/runs/history.ts';
import { runPart } from '../../workspace/runs/rerun.ts';
import { runsStore, type PageRun } from '../../workspace/runs/store.ts';
import { FailureNotice, RepeatsNote, useRunValue } from '../runs/index.ts';
import { blockedIn } from '../settings/index.ts';
import { describeTokens, ConnectOffer, DemoBadge, FlowOutput, showInTrace, Sources, SpanTree } from '../trace/index.ts';
import { WaitingCard } from '../waiting/index.ts';
import { t } from './messages.ts';

/** Loads a turn's run while it is `wanted`, and frees it afterwards. Null if History no longer has it. */
function useRun(runId: string, wanted: boolean, active: PageRun | undefined): PageRun | null | undefined {
  const [loaded, setLoaded] = useState<PageRun | null>();
  if (wanted && active && loaded !== active) setLoaded(active);
  if (!wanted && loaded !== undefined) setLoaded(undefined);
  const missing = wanted && loaded === undefined;
  useEffect(() => {
    if (missing) loadRun(runId).then((run) => setLoaded(run ?? null), reportError);
  }, [runId, missing]);
  useEffect(() => (loaded ? followRun(loaded, setLoaded) : undefined), [loaded]);
  return loaded;
}

/** The agent that has been handed the conversation and is at work. */
function speakerOf({ file, trace }: PageRun): string | undefined {
  const working = file.flows[0].nodes.flatMap(({ id, name, tool }) => {
    const span = tool?.result === 'handoff' ? trace.nodes.get(id) : undefined;
    // One that has yet to ask its model may be waiting for approval.
    return span?.subject.role === 'tool' && span.children.length > 0 && !span.ending ? { name, key: span.key } : [];
  });
  return working.sort((a, b) => b.key.length - a.key.length)[0]?.name;
}

/** A tool that the browser could not reach. Its agent goes on without it, and only the user can allow the relay. */
function blockedTool({ trace }: PageRun): Failure | undefined {
  for (const { subject, ending } of trace.spans.values())
    if (subject.role === 'tool' && ending?.error && blockedIn(ending.error)) return ending.error;
  return undefined;
}

interface AnswerProps {
  turn: TurnRecord;
  isLast: boolean;
  onRegenerate: (() => void) | undefined;
}

export function Answer({ turn, isLast, onRegenerate }: AnswerProps): ReactNode {
  const { runId, status, output, error, durationMs, usage } = turn;
  const active = useStore(runsStore, (runs) => runs.active.find(({ id }) => id === runId));
  const [toggled, setToggled] = useState<boolean>();
  const [ranHere, setRanHere] = useState(active !== undefined);
  // After a wait, any tab may be the one that goes on.
  if (active ? !ranHere : ranHere && status === 'waiting') setRanHere(!ranHere);
  const elsewhere = status === 'running' && !ranHere;
  const open = !elsewhere && (toggled ?? isLast);
  const run = useRun(runId, open || (ranHere && status === 'running'), active);
  const live = status === 'running' ? (run ?? undefined) : undefined;
  const demo = useRunValue(live, ({ trace }) => trace.demo) ?? turn.demo;
  const speakers = useRunValue(live, speakerOf) ?? speakersOf(turn).join(' · ');
  const blocked = useRunValue(run && !live && !error ? run : undefined, blockedTool);
  const figures = [durationMs !== undefined && formatDuration(durationMs), describeTokens(usage)].filter(Boolean);

  const withRun = (action: (found: PageRun) => unknown) => (): void =>
    attempt(async () => {
      const found = run ?? (await loadRun(runId));
      return found ? action(found) : toast(t('traceGone'));
    });
  const addCase = async (): Promise<void> => (await import('../../workspace/evaluation/cases.ts')).addRunAsCase(runId);
  const resume = withRun((found) => runPart({ kind: 'resume' }, found));

  const resumeButton = onRegenerate && status !== 'succeeded' && run !== null && (
    <Button size="sm" icon={StepForward} className="self-start" title={t('resumeHint')} onClick={resume}>
      {t('resume')}
    </Button>
  );
  return (
    <div className="flex flex-col gap-1.5">
      <div role="article" aria-label={t('answer')} aria-busy={status === 'running'} className="flex flex-col gap-2">
        {speakers && (
          <Badge icon={Bot} className="self-start" title={t('speakerHint')}>
            {speakers}
          </Badge>
        )}
        <FlowOutput live={live} output={output} />
        {status === 'running' && (
          <p className="hidden text-faint first:block">{t(elsewhere ? 'elsewhere' : 'working')}</p>
        )}
        {(status === 'cancelled' || status === 'interrupted') && <p className="text-faint">{t(status)}</p>}
        {error && <FailureNotice failure={error} action={resumeButton} />}
        {blocked && <FailureNotice failure={blocked} />}
        {!error && resumeButton}
        {resumeButton && <RepeatsNote kind="resume" run={run ?? undefined} />}
        <Sources chunks={turn.sources ?? []} />
        <ConnectOffer demo={demo} />
      </div>
      {!elsewhere && (
        <div className="-ml-1.5 flex items-center gap-1">
          <Button size="sm" variant="ghost" aria-expanded={open} onClick={() => setToggled(!open)}>
            <ChevronRight className={`size-3 ${open ? 'rotate-90' : ''}`} />
            {t('trace')}
          </Button>
          <span className="truncate text-xs text-faint tabular-nums">{figures.join(' · ')}</span>
          {demo && <DemoBadge />}
          <span className="flex-1" />
          {output && <CopyButton label={t('copy')} text={() => answerText(output, currentFlow(), kinds)} />}
          {onRegenerate && <IconButton size="sm" icon={RefreshCw} label={t('regenerate')} onClick={onRegenerate} />}
          <IconButton size="sm" icon={ListPlus} label={t('addCase')} onClick={() => attempt(addCase)} />
          <IconButton size="sm" icon={ListTree} label={t('openTrace')} onClick={withRun(showInTrace)} />
        </div>
      )}
      {open && run && <SpanTree run={run} />}
      {open && run === null && <p className="text-sm text-faint">{t('traceGone')}</p>}
      {status === 'waiting' && <WaitingCard runId={runId} />}
    </div>
  );
}
