import { Check, CircleAlert, History, Pin, TriangleAlert, type LucideIcon } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Problem } from '../../../core/flow/problems/find.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { Badge, type Tone } from '../../../ui/badge.tsx';
import { formatDuration } from '../../../ui/format.ts';
import { reveal } from '../../../workspace/view.ts';
import { useNodeProblems } from '../../editor/index.ts';
import { marks } from '../../trace/index.ts';
import { t } from '../messages.ts';
import type { RunFacts, State } from './facts.ts';

const stillMs = 300;

/** Most nodes end within moments, and an animation costs more to start than the rest of their card to draw. */
function Turning({ children }: { children: ReactNode }): ReactNode {
  const [turning, setTurning] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setTurning(true), stillMs);
    return () => clearTimeout(timer);
  }, []);
  return <span className={turning ? 'animate-spin' : ''}>{children}</span>;
}

/** How a node's run went, and how long it took. */
export function StatusMark({ run: { state, ms } }: { run: RunFacts }): ReactNode {
  const [Icon, colour] = marks[state];
  const icon = <Icon role="img" aria-label={t(state)} className={colour} />;
  return (
    <span className="status-mark" title={t(state)}>
      {ms !== undefined && formatDuration(ms)}
      {state === 'running' ? <Turning>{icon}</Turning> : icon}
    </span>
  );
}

/** How a count of steps or items looks once it has stopped rising. */
const endedCounts: Partial<Record<State, [Tone, LucideIcon?]>> = {
  succeeded: ['success', Check],
  warned: ['warning', TriangleAlert],
  failed: ['neutral'],
  cancelled: ['neutral'],
};

export function Badges({ run, pinned }: { run: RunFacts | undefined; pinned: boolean }): ReactNode {
  const { progress, state, reused } = run ?? {};
  const counts = progress && { done: progress.done, total: progress.total };
  const isAgent = progress?.unit === 'iterations';
  const [tone, icon] = (state && endedCounts[state]) ?? [isAgent ? 'agent' : 'accent'];
  const counted = counts && (!isAgent || counts.total > 1);
  if (!counted && !pinned && !reused) return null;
  return (
    <div className="flex gap-1">
      {counted && (
        <Badge tone={tone} icon={icon}>
          {progress.unit === 'items' ? `${counts.done}/${counts.total}` : t(isAgent ? 'step' : 'round', counts)}
        </Badge>
      )}
      {pinned ? (
        <Badge tone="accent" icon={Pin}>
          {t('pinned')}
        </Badge>
      ) : (
        reused && <Badge icon={History}>{t('reused')}</Badge>
      )}
    </div>
  );
}

export function gravest(problems: Problem[]): Problem | undefined {
  return problems.find(({ warning }) => !warning) ?? problems[0];
}

/** The gravest problem of a node. It leads to its field. */
export function ProblemLine({ id }: { id: string }): ReactNode {
  const problems = useNodeProblems(id);
  const problem = gravest(problems);
  if (!problem) return null;
  const Icon = problem.warning ? TriangleAlert : CircleAlert;
  const text = describeFailure(problem.failure);
  return (
    <div
      className={`card-notice ${problem.warning ? 'bg-warning-soft text-warning' : 'bg-danger-soft text-danger'}`}
      title={text}
      onClick={(event) => {
        event.stopPropagation();
        reveal(id, problem.at);
      }}
    >
      <Icon role="img" aria-label={t('problem')} className="mt-px" />
      <span className="line-clamp-2 grow">{text}</span>
      {problems.length > 1 && <span className="shrink-0">+{problems.length - 1}</span>}
    </div>
  );
}

export function RunMessage({ run: { message, state } }: { run: RunFacts }): ReactNode {
  const text = message && describeFailure(message);
  return (
    text && (
      <div
        className={`card-notice ${state === 'failed' ? 'bg-danger-soft text-danger' : 'bg-warning-soft text-warning'}`}
        title={text}
      >
        <span className="line-clamp-4">{text}</span>
      </div>
    )
  );
}

export function useBadToolName(id: string): boolean {
  return useNodeProblems(id).some(({ at }) => at[0] === 'tool' && at[1] === 'name');
}
