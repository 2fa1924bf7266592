import { CircleAlert, Link2, Pin, Plus, TriangleAlert } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { describeFailure } from '../../../i18n/messages.ts';
import { KindIcon } from '../../../nodes/kind-icon.tsx';
import { Badge } from '../../../ui/badge.tsx';
import type { Chip } from '../../../workspace/layout/docks.ts';
import { useNode, useNodeProblems } from '../../editor/index.ts';
import { usePinned } from '../../runs/index.ts';
import { t } from '../messages.ts';
import { openToolPicker } from '../popups.ts';
import { choose, useMarked } from '../state.ts';
import { runFacts } from './facts.ts';
import { gravest, StatusMark, useBadToolName } from './status.tsx';
import { useRunFacts } from './use-stable.ts';

const deepestIndent = 4;

/** A node as it hangs under its caller. */
export const NodeChip = memo(function NodeChip({ id, callerId, depth, linked }: Chip): ReactNode {
  const node = useNode(id);
  const marked = useMarked(id);
  const pinned = usePinned(id);
  const problems = useNodeProblems(id);
  const badName = useBadToolName(id);
  const run = useRunFacts((trace) => (linked ? undefined : runFacts(trace.nodes.get(id))));
  if (!node) return null;
  const problem = gravest(problems);
  const ProblemIcon = problem?.warning ? TriangleAlert : CircleAlert;
  const failure = problem?.failure ?? run?.message;
  const working = run?.state === 'running' && run.progress?.unit === 'iterations';
  return (
    <button
      type="button"
      className={`chip ${working ? 'animate-working' : ''}`}
      style={{ marginLeft: 12 * Math.min(depth, deepestIndent) }}
      data-node={id}
      data-caller={callerId}
      data-state={run?.state}
      data-linked={linked || undefined}
      data-invalid={(problem && !problem.warning) || undefined}
      aria-pressed={marked}
      title={[
        node.name,
        node.tool?.name !== node.name && node.tool?.name,
        node.description,
        failure && describeFailure(failure),
      ]
        .filter(Boolean)
        .join('\n')}
      onClick={(event) => {
        event.stopPropagation();
        choose(id, event);
      }}
    >
      <KindIcon kind={node.kind} />
      <span className={`grow truncate ${badName ? 'text-danger' : ''}`}>{node.tool?.name || node.name}</span>
      {linked && <Link2 className="text-faint" />}
      {pinned && <Pin role="img" aria-label={t('pinned')} className="text-accent" />}
      {problem && (
        <ProblemIcon
          role="img"
          aria-label={t('problem')}
          className={problem.warning ? 'text-warning' : 'text-danger'}
        />
      )}
      {run?.reused && <Badge>{t('reused')}</Badge>}
      {run && <StatusMark run={run} />}
    </button>
  );
});

export function AddChip({ id, name, isLoop }: { id: string; name: string; isLoop: boolean }): ReactNode {
  return (
    <button
      type="button"
      className="chip nodrag self-start border-dashed bg-transparent text-muted"
      aria-label={t(isLoop ? 'chooseBodyOf' : 'addToolTo', { name })}
      aria-haspopup="dialog"
      onClick={(event) => {
        event.stopPropagation();
        openToolPicker(id, event.currentTarget);
      }}
    >
      <Plus />
      {t(isLoop ? 'body' : 'tool')}
    </button>
  );
}
