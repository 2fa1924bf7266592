import { SlidersHorizontal, X } from 'lucide-react';
import { createElement, type ReactNode } from 'react';
import { BatchPanel } from '../features/batch/index.ts';
import { ChatPanel } from '../features/chat/index.ts';
import { useFlow } from '../features/editor/index.ts';
import { HistoryPanel, TracePanel } from '../features/history/index.ts';
import { StatePanel } from '../features/state/index.ts';
import { TestsPanel } from '../features/tests/index.ts';
import { IconButton } from '../ui/controls/button.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { drawerTabs, showDrawer, viewStore } from '../workspace/view.ts';
import { t } from './messages.ts';
import { usePanels } from './room.ts';

const panels = {
  chat: ChatPanel,
  trace: TracePanel,
  history: HistoryPanel,
  tests: TestsPanel,
  batch: BatchPanel,
  state: StatePanel,
};

export function Drawer({ tab }: { tab: keyof typeof panels }): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const { selected, inspector, room } = usePanels();
  const actions = (
    <>
      {selected && room !== 'wide' && (
        <IconButton
          icon={SlidersHorizontal}
          label={t('showInspector')}
          aria-pressed={inspector}
          onClick={() => viewStore.setState({ inspector: inspector ? 'closed' : 'front' })}
        />
      )}
      <IconButton icon={X} label={t('closeDrawer')} onClick={() => showDrawer(undefined)} />
    </>
  );
  return (
    <aside aria-label={t('drawer')} className="flex min-h-0 flex-1 flex-col [container-type:size]">
      <Tabs
        aria-label={t('drawer')}
        className="flex-1"
        value={tab}
        onChange={showDrawer}
        tabs={drawerTabs.map((value) => ({ value, label: t(value) }))}
        action={actions}
      >
        {/* The trace stays as it is while the user follows a span into a subflow. */}
        <ErrorBoundary key={tab === 'trace' ? tab : `${tab} ${flowId}`}>{createElement(panels[tab])}</ErrorBoundary>
      </Tabs>
    </aside>
  );
}
