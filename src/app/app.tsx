import { Fragment, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Canvas } from '../features/canvas/canvas.tsx';
import { useFlow } from '../features/editor/hooks.ts';
import { OverlayHost } from '../features/editor/overlays.tsx';
import { StorageBanner } from '../features/library/storage-banner.tsx';
import { languageStore } from '../workspace/appearance.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { PromptHost } from '../ui/overlays/prompts.tsx';
import { ToastHost } from '../ui/overlays/toast.tsx';
import { createPreference } from '../storage/preferences.ts';
import { analysisStore } from '../workspace/analysis.ts';
import { viewStore } from '../workspace/view.ts';
import { Drawer } from './drawer.tsx';
import { t } from './messages.ts';
import { SidePanel } from './panel.tsx';
import { Sidebar } from './sidebar.tsx';
import { TopBar } from './top-bar.tsx';

const Inspector = onDemand(async () => (await import('../features/inspector/inspector.tsx')).Inspector);
const inspectorWidth = createPreference<number>('inspectorWidth', 340);

export function App(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  return (
    <Fragment key={useStore(languageStore)}>
      <div className="flex h-full flex-col overflow-hidden">
        <TopBar />
        <StorageBanner />
        <main className="flex min-h-0 grow">
          <Sidebar />
          <div className="relative min-w-60 flex-1">
            <ErrorBoundary key={flowId}>
              <Canvas />
            </ErrorBoundary>
          </div>
          <InspectorPanel />
          <Drawer />
        </main>
      </div>
      <OverlayHost />
      <PromptHost />
      <ToastHost />
    </Fragment>
  );
}

function InspectorPanel(): ReactNode {
  const selection = useStore(viewStore, (view) => view.selection);
  const first = useStore(analysisStore, ({ program }) => selection.find((id) => program.main.byId.has(id)));
  if (!first) return null;
  return (
    <SidePanel store={inspectorWidth} resizeLabel={t('resizeInspector')}>
      <ErrorBoundary resetKey={first}>
        <Inspector />
      </ErrorBoundary>
    </SidePanel>
  );
}
