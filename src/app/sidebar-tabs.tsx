import { useEffect, type ReactNode } from 'react';
import { Palette } from '../features/canvas/index.ts';
import { FlowList } from '../features/library/index.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { showSidebar } from '../workspace/view.ts';
import { t } from './messages.ts';

interface Props {
  tab: 'nodes' | 'flows';
  /** Set by a button of the rail. That goes as the sidebar opens, so the focus moves to the tab that it stood for. */
  takesFocus: boolean;
  onFocused: () => void;
}

export function SidebarTabs({ tab, takesFocus, onFocused }: Props): ReactNode {
  useEffect(() => {
    if (!takesFocus) return;
    document.querySelector<HTMLElement>('nav [role=tab][aria-selected=true]')?.focus();
    onFocused();
  }, [takesFocus, onFocused]);
  return (
    <Tabs
      aria-label={t('sidebar')}
      className="flex-1"
      value={tab}
      onChange={showSidebar}
      tabs={(['nodes', 'flows'] as const).map((value) => ({ value, label: t(value) }))}
    >
      <ErrorBoundary resetKey={tab}>{tab === 'nodes' ? <Palette /> : <FlowList />}</ErrorBoundary>
    </Tabs>
  );
}
