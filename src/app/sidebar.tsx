import { Blocks, Workflow } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useFlow } from '../features/editor/index.ts';
import { actions } from '../features/library/index.ts';
import { Button, IconButton } from '../ui/controls/button.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { onDemand } from '../ui/on-demand.tsx';
import { attempt } from '../workspace/notices.ts';
import { showSidebar, sidebarFloats, usualSidebar, viewStore } from '../workspace/view.ts';
import { t } from './messages.ts';

const SidebarTabs = onDemand(async () => (await import('./sidebar-tabs.tsx')).SidebarTabs);

const templates = { icon: actions.templates.icon, onClick: () => attempt(actions.templates.run) };

const fold = (): void => showSidebar(undefined);

/** A sidebar that floats has done its work once a flow is opened or a node added, and would hide the result. */
function useFoldWhileFloating(): void {
  const flowId = useFlow(({ id }) => id);
  const revealed = useStore(viewStore, (view) => view.revealed);
  useEffect(() => {
    if (sidebarFloats()) fold();
  }, [flowId, revealed]);
  useEffect(() => {
    let floated = sidebarFloats();
    function followWindow(): void {
      if (floated !== sidebarFloats()) viewStore.setState({ sidebar: usualSidebar() });
      floated = sidebarFloats();
    }
    addEventListener('resize', followWindow);
    return () => removeEventListener('resize', followWindow);
  }, []);
}

export function Sidebar(): ReactNode {
  const sidebar = useStore(viewStore, (view) => view.sidebar);
  const [takesFocus, setTakesFocus] = useState(false);
  useFoldWhileFloating();
  function unfold(tab: 'nodes' | 'flows'): void {
    setTakesFocus(true);
    showSidebar(tab);
  }
  if (!sidebar)
    return (
      <nav
        aria-label={t('sidebar')}
        className="flex w-11 shrink-0 flex-col items-center gap-1 border-r bg-surface py-1.5 max-sm:hidden"
      >
        <IconButton icon={Blocks} label={t('nodes')} onClick={() => unfold('nodes')} />
        <IconButton icon={Workflow} label={t('flows')} onClick={() => unfold('flows')} />
        <IconButton {...templates} label={t('templates')} className="mt-auto" />
      </nav>
    );
  return (
    <div className="shrink-0 sm:w-11 lg:w-58">
      <div className="absolute inset-0 z-20 bg-[#00000033] lg:hidden" onClick={fold} onDragEnter={fold} />
      <nav
        aria-label={t('sidebar')}
        className="flex h-full flex-col border-r bg-surface max-lg:absolute max-lg:z-20 max-lg:w-72 max-lg:shadow-float"
        onKeyDown={({ key }) => key === 'Escape' && sidebarFloats() && fold()}
      >
        <ErrorBoundary>
          <SidebarTabs tab={sidebar} takesFocus={takesFocus} onFocused={() => setTakesFocus(false)} />
        </ErrorBoundary>
        <div className="mt-auto flex flex-col border-t p-1.5">
          <Button {...templates} variant="ghost" className="justify-start">
            {t('templates')}
          </Button>
        </div>
      </nav>
    </div>
  );
}
