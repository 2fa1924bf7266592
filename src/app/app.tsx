import { createElement, lazy, Suspense, type ReactNode } from 'react';
import { Canvas } from '../features/canvas/canvas.tsx';
import { Palette } from '../features/canvas/palette.tsx';
import { useFlow } from '../features/editor/document.ts';
import { OverlayHost } from '../features/editor/overlays.tsx';
import { showDrawer, useView } from '../features/editor/view.ts';
import { ProblemsButton } from '../features/inspector/problems-button.tsx';
import { FlowList } from '../features/library/flow-list.tsx';
import { FlowTitle } from '../features/library/flow-title.tsx';
import { PublishButton } from '../features/library/publish-button.tsx';
import { StorageBanner } from '../features/library/storage-banner.tsx';
import { RunButton } from '../features/runs/run-button.tsx';
import { ModelButton } from '../features/settings/model-button.tsx';
import { SettingsButton } from '../features/settings/settings-button.tsx';
import { Button } from '../ui/button.tsx';
import { PromptHost } from '../ui/prompts.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { ToastHost } from '../ui/toast.tsx';
import { t } from './messages.ts';

const Inspector = lazy(async () => ({ default: (await import('../features/inspector/inspector.tsx')).Inspector }));
const panels = {
  chat: lazy(async () => ({ default: (await import('../features/chat/chat-panel.tsx')).ChatPanel })),
  trace: lazy(async () => ({ default: (await import('../features/trace/trace-panel.tsx')).TracePanel })),
  history: lazy(async () => ({ default: (await import('../features/runs/history-panel.tsx')).HistoryPanel })),
  tests: lazy(async () => ({ default: (await import('../features/tests/tests-panel.tsx')).TestsPanel })),
  batch: lazy(async () => ({ default: (await import('../features/batch/batch-panel.tsx')).BatchPanel })),
};

export function App(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const drawer = useView((view) => view.drawer);
  const sidebar = useView((view) => view.sidebar);
  const selected = useView(({ selection }) => selection.length > 0);
  return (
    <div className="flex h-full flex-col">
      <header className="flex h-11 items-center gap-2 border-b bg-surface px-3">
        <FlowTitle />
        <span className="grow" />
        <ProblemsButton />
        <ModelButton />
        <SettingsButton />
        <PublishButton />
        <Button onClick={() => showDrawer(drawer ? undefined : 'chat')}>{t('chat')}</Button>
        <RunButton />
      </header>
      <StorageBanner />
      <div className="flex min-h-0 grow">
        {sidebar && (
          <nav aria-label={t('sidebar')} className="flex w-56 flex-col border-r bg-surface">
            <Tabs
              aria-label={t('sidebar')}
              value={sidebar}
              onChange={(value) => useView.setState({ sidebar: value })}
              tabs={(['nodes', 'flows'] as const).map((value) => ({ value, label: t(value) }))}
            >
              {sidebar === 'nodes' ? <Palette /> : <FlowList />}
            </Tabs>
          </nav>
        )}
        <main className="relative min-w-0 grow">
          <Canvas key={flowId} />
        </main>
        {selected && (
          <div className="flex w-85 flex-col border-l bg-surface">
            <Suspense>
              <Inspector />
            </Suspense>
          </div>
        )}
        {drawer && (
          <aside aria-label={t('drawer')} className="flex w-100 flex-col border-l bg-surface">
            <Tabs
              aria-label={t('drawer')}
              value={drawer}
              onChange={showDrawer}
              tabs={(['chat', 'trace', 'history', 'tests', 'batch'] as const).map((value) => ({
                value,
                label: t(value),
              }))}
            >
              <Suspense>{createElement(panels[drawer], { key: flowId })}</Suspense>
            </Tabs>
          </aside>
        )}
      </div>
      <OverlayHost />
      <PromptHost />
      <ToastHost />
    </div>
  );
}
