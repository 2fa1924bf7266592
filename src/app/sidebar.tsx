import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Palette } from '../features/canvas/index.ts';
import { FlowList } from '../features/library/index.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { viewStore } from '../workspace/view.ts';
import { t } from './messages.ts';

export function Sidebar(): ReactNode {
  const sidebar = useStore(viewStore, (view) => view.sidebar);
  if (!sidebar) return null;
  return (
    <nav aria-label={t('sidebar')} className="flex w-56 shrink-0 flex-col border-r bg-surface">
      <Tabs
        aria-label={t('sidebar')}
        className="flex-1"
        value={sidebar}
        onChange={(value) => viewStore.setState({ sidebar: value })}
        tabs={(['nodes', 'flows'] as const).map((value) => ({ value, label: t(value) }))}
      >
        <ErrorBoundary resetKey={sidebar}>{sidebar === 'nodes' ? <Palette /> : <FlowList />}</ErrorBoundary>
      </Tabs>
    </nav>
  );
}
