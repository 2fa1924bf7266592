import { create } from 'zustand';
import { toast } from '../../ui/overlays/toast.tsx';
import { planNodeOf } from '../../workspace/analysis.ts';
import { currentFlow } from '../../workspace/document.ts';
import { openFlow } from '../../workspace/library/navigation.ts';
import { runsStore, type PageRun } from '../../workspace/runs/store.ts';
import { pointOut, showDrawer } from '../../workspace/view.ts';
import { t } from './messages.ts';
import { outward } from './spans.ts';

/** The span that the Trace tab has open. */
export const useSelectedSpan = create<{ runId?: string; key?: string }>(() => ({}));

export function showInTrace(run: PageRun, key?: string): void {
  runsStore.setState({ shown: run });
  useSelectedSpan.setState({ runId: run.id, key });
  showDrawer('trace');
}

/** Selects a span's node. If that is in another flow: opens it when `travel` is set, else selects the node that called it. */
export async function selectNodeOf(run: PageRun, key: string, travel: boolean, show = pointOut): Promise<void> {
  const subject = outward(run.trace, key)
    .map((span) => span.subject)
    .find(({ nodeId, flowId }) => nodeId !== undefined && (travel || flowId === currentFlow().id));
  if (!subject?.nodeId || !(await openFlow(subject.flowId))) return;
  if (planNodeOf(subject.nodeId)) show(subject.nodeId);
  else if (travel) toast(t('nodeGone'));
}
