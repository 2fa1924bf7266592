import { Fragment, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Canvas } from '../features/canvas/index.ts';
import { useFlow, OverlayHost } from '../features/editor/index.ts';
import { Inspector } from '../features/inspector/index.ts';
import { StorageBanner } from '../features/library/index.ts';
import { createPreference } from '../storage/preferences.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { PromptHost } from '../ui/overlays/prompts.tsx';
import { ToastHost } from '../ui/overlays/toast.tsx';
import { analysisStore } from '../workspace/analysis.ts';
import { languageStore } from '../workspace/appearance.ts';
import { viewStore } from '../workspace/view.ts';
import { Drawer } from './drawer.tsx';
import { t } from './messages.ts';
import { Split } from './panel.tsx';
import { Sidebar } from './sidebar.tsx';
import { TopBar } from './top-bar.tsx';

const inspectorWidth = createPreference<number>('inspectorWidth', 340);
const drawerWidth = createPreference<number>('drawerWidth', 400);

export function App(): ReactNode {
  return (
    <>
      <Fragment key={useStore(languageStore)}>
        <div className="flex h-full flex-col overflow-hidden">
          <TopBar />
          <StorageBanner />
          <main className="flex min-h-0 grow">
            <Sidebar />
            <Editor />
          </main>
        </div>
        <OverlayHost />
        <PromptHost />
      </Fragment>
      <ToastHost />
    </>
  );
}

/** The canvas, then the inspector and the drawer while they are open. Resizing either takes room from the canvas. */
function Editor(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const tab = useStore(viewStore, ({ drawer }) => drawer);
  const selection = useStore(viewStore, (view) => view.selection);
  const first = useStore(analysisStore, ({ program }) => selection.find((id) => program.main.byId.has(id)));
  const inspector = first && (
    <ErrorBoundary resetKey={first}>
      <Inspector />
    </ErrorBoundary>
  );
  return (
    <Split
      side={tab && <Drawer tab={tab} />}
      widthStore={drawerWidth}
      resizeLabel={t('resizeDrawer')}
      minWidth={first ? 530 : 240}
    >
      <Split side={inspector} widthStore={inspectorWidth} resizeLabel={t('resizeInspector')} minWidth={240}>
        <ErrorBoundary key={flowId}>
          <Canvas />
        </ErrorBoundary>
      </Split>
    </Split>
  );
}
