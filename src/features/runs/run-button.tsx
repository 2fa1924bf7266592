import { ChevronDown, Play, Square } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { onDemand } from '../../ui/on-demand.tsx';
import { showLatestRun } from '../../workspace/runs/history.ts';
import { attempt } from '../../workspace/notices.ts';
import { runOpenFlow } from '../../workspace/runs/launch.ts';
import { isAnythingRunning, runsStore, stopRuns } from '../../workspace/runs/store.ts';
import { useFlow } from '../editor/hooks.ts';
import { t } from './messages.ts';
import { useWarmSandbox } from './warm-up.ts';

const RunMenu = onDemand(async () => (await import('./run-menu.tsx')).RunMenu);

export function RunButton(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const runsHere = useStore(runsStore, ({ active }) => active.some(({ file }) => file.flows[0].id === flowId));
  const runsAnywhere = useStore(runsStore, isAnythingRunning);
  const [menuAnchor, setMenuAnchor] = useState<Element>();
  useEffect(() => attempt(() => showLatestRun(flowId)), [flowId]);
  useWarmSandbox();

  return (
    <>
      {runsAnywhere && !runsHere && (
        <Button icon={Square} onClick={stopRuns}>
          {t('stop')}
        </Button>
      )}
      <div className="flex shrink-0 gap-px">
        <Button
          variant="primary"
          icon={runsHere ? Square : Play}
          className="min-w-17 rounded-r-none"
          // The second click of a double click would stop the run that the first began.
          onClick={({ detail }) => detail < 2 && attempt(runsHere ? stopRuns : runOpenFlow)}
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
          onClick={({ currentTarget }) => setMenuAnchor(currentTarget)}
        />
        {menuAnchor && <RunMenu anchor={menuAnchor} onClose={() => setMenuAnchor(undefined)} />}
      </div>
    </>
  );
}
