import { X } from 'lucide-react';
import { createElement, type ReactNode } from 'react';
import { useFlow } from '../features/editor/hooks.ts';
import { IconButton } from '../ui/controls/button.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { drawerTabs, showDrawer } from '../workspace/view.ts';
import { t } from './messages.ts';

const panels = {
  chat: onDemand(async () => (await import('../features/chat/chat-panel.tsx')).ChatPanel),
  trace: onDemand(async () => (await import('../features/history/trace-panel.tsx')).TracePanel),
  history: onDemand(async () => (await import('../features/history/history-panel.tsx')).HistoryPanel),
  tests: onDemand(async () => (await import('../features/tests/tests-panel.tsx')).TestsPanel),
  batch: onDemand(async () => (await import('../features/batch/batch-panel.tsx')).BatchPanel),
};

export function Drawer({ tab }: { tab: keyof typeof panels }): ReactNode {
  const flowId = useFlow(({ id }) => id);
  return (
    <aside aria-label={t('drawer')} className="flex min-h-0 flex-1 flex-col">
      <Tabs
        aria-label={t('drawer')}
        className="flex-1"
        value={tab}
        onChange={showDrawer}
        tabs={drawerTabs.map((value) => ({ value, label: t(value) }))}
        action={<IconButton icon={X} label={t('closeDrawer')} onClick={() => showDrawer(undefined)} />}
      >
        {/* The trace stays as it is while the user follows a span into a subflow. */}
        <ErrorBoundary key={tab === 'trace' ? tab : `${tab} ${flowId}`}>{createElement(panels[tab])}</ErrorBoundary>
      </Tabs>
    </aside>
  );
}
