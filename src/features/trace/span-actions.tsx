import { ArrowRightFromLine, GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { forkPointAt } from '../../runtime/runs/fork.ts';
import { Button } from '../../ui/controls/button.tsx';
import { analysisStore } from '../../workspace/analysis.ts';
import { attempt } from '../../workspace/notices.ts';
import { runPart } from '../../workspace/runs/rerun.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { openOverlay } from '../editor/index.ts';
import { useRunValue, t as runText } from '../runs/index.ts';
import { t } from './debugger-messages.ts';

export function SpanActions({ run, span }: { run: PageRun; span: SpanRecord }): ReactNode {
  const { role, nodeId = '', flowId } = span.subject;
  const hasEnded = useRunValue(run, ({ result }) => result !== undefined);
  const isOpenStep = useStore(
    analysisStore,
    ({ program: { main } }) => main.flow.id === flowId && main.byId.get(nodeId)?.step,
  );
  const point = hasEnded && forkPointAt(run, span);
  const canRerun = hasEnded && role === 'step' && span.inMain && isOpenStep;
  if (!point && !canRerun) return null;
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
      {canRerun && (
        <Button
          size="sm"
          icon={ArrowRightFromLine}
          onClick={() => attempt(() => runPart({ kind: 'from', nodeId }, run))}
        >
          {runText('rerunFrom')}
        </Button>
      )}
    </div>
  );
}
