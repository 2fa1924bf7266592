import { ChevronDown, Play, Square } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { onDemand } from '../../ui/on-demand.tsx';
import { attempt } from '../../workspace/notices.ts';
import { isAnythingRunning, runsStore, stopRuns } from '../../workspace/runs/store.ts';
import { useFlow } from '../editor/index.ts';
import { runFlowNow, showLatestRun, useNeedsSandbox, warmUp } from './first-screen.ts';
import { t } from './messages.ts';

const RunMenu = onDemand(async () => (await import('./run-menu.tsx')).RunMenu);

export function RunButton(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const runsHere = useStore(runsStore, ({ active }) => active.some(({ file }) => file.flows[0].id === flowId));
  const runsAnywhere = useStore(runsStore, isAnythingRunning);
  const needsSandbox = useNeedsSandbox();
  const [menuAnchor, setMenuAnchor] = useState<Element>();
  useEffect(() => showLatestRun(flowId), [flowId]);
  useEffect(() => warmUp(needsSandbox), [flowId, needsSandbox]);

  return (
    <>
      {runsAnywhere && !runsHere && (
        <Button icon={Square} onClick={stopRuns}>
          <span className="max-sm:sr-only">{t('stop')}</span>
        </Button>
      )}
      <div className="flex shrink-0 gap-px">
        <Button
          variant="primary"
          icon={runsHere ? Square : Play}
          className="min-w-17 rounded-r-none"
          onClick={() => attempt(runsHere ? stopRuns : () => runFlowNow(flowId))}
        >
          {t(runsHere ? 'stop' : 'run')}
        </Button>
        <IconButton
          variant="primary"
          icon={ChevronDown}
          label={t('more')}
          aria-haspopup="menu"
          aria-expanded={menuAnchor !== undefined}
          className="rounded-l-none"
          onClick={({ currentTarget }) => setMenuAnchor(menuAnchor ? undefined : currentTarget)}
        />
        {menuAnchor && <RunMenu anchor={menuAnchor} onClose={() => setMenuAnchor(undefined)} />}
      </div>
    </>
  );
}
