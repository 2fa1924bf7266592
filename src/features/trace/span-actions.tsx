import { ArrowRightFromLine, GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { SpanRecord } from '../../core/engine/trace.ts';
import type { Part } from '../../runtime/recording/reuse-plan.ts';
import { forkPointAt } from '../../runtime/runs/fork.ts';
import { Button } from '../../ui/controls/button.tsx';
import { toast } from '../../ui/overlays/toast.tsx';
import { analysisStore, planNodeOf } from '../../workspace/analysis.ts';
import { currentFlow } from '../../workspace/document.ts';
import { openFlow } from '../../workspace/library/navigation.ts';
import { attempt } from '../../workspace/notices.ts';
import { runPart } from '../../workspace/runs/rerun.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { openOverlay } from '../editor/index.ts';
import { useRunValue, t as runText, RepeatsNote } from '../runs/index.ts';
import { t } from './debugger-messages.ts';
import { t as traceText } from './messages.ts';
import { outward } from './spans.ts';

/** Selecting a span inside a subflow opens that subflow, but the run goes on in the flow that made it. */
async function rerunInItsFlow(part: Part & { nodeId: string }, run: PageRun): Promise<void> {
  const { id } = run.file.flows[0];
  await openFlow(id);
  if (currentFlow().id !== id) return;
  if (planNodeOf(part.nodeId)) await runPart(part, run);
  else toast(traceText('nodeGone'));
}

export function SpanActions({ run, span }: { run: PageRun; span: SpanRecord }): ReactNode {
  const { role, nodeId } = span.subject;
  const hasEnded = useRunValue(run, ({ result }) => result !== undefined);
  // Inside a subflow, this is the node that called it.
  const ownerId = outward(run.trace, span.key).find(({ inMain, subject }) => inMain && subject.nodeId)?.subject.nodeId;
  const canRun = useStore(
    analysisStore,
    ({ program: { main } }) => main.flow.id !== run.file.flows[0].id || main.byId.get(ownerId ?? '')?.active,
  );
  const point = hasEnded && forkPointAt(run, span);
  const part = hasEnded && canRun && nodeId && ownerId && ({ kind: 'from', nodeId: ownerId, span: span.key } as const);
  const rerun = runText(role === 'tool' ? 'rerunCall' : 'rerunFrom');
  if (!point && !part) return null;
  return (
    <div className="flex flex-wrap gap-1.5">
      {point && (
        <Button
          size="sm"
          icon={GitFork}
          onClick={() => void openOverlay(async () => (await import('./fork-dialog.tsx')).ForkDialog, { run, point })}
        >
          {t(role === 'tool' && nodeId ? 'forkResult' : 'fork')}
        </Button>
      )}
      {part && (
        <>
          <Button size="sm" icon={ArrowRightFromLine} onClick={() => attempt(() => rerunInItsFlow(part, run))}>
            {rerun}
          </Button>
          <RepeatsNote {...part} run={run} />
        </>
      )}
    </div>
  );
}
