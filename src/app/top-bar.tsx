import { MessageSquare, PanelLeft, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { ProblemsButton } from '../features/inspector/index.ts';
import { FlowTitle, PublishButton } from '../features/library/index.ts';
import { RunButton } from '../features/runs/index.ts';
import { ModelButton, SettingsButton } from '../features/settings/index.ts';
import { Button, IconButton } from '../ui/controls/button.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { attempt } from '../workspace/notices.ts';
import { showDrawer, toggleSidebar, viewStore } from '../workspace/view.ts';
import { t } from './messages.ts';

const openPalette = async (): Promise<void> => (await import('./commands.ts')).openPalette();

export function TopBar(): ReactNode {
  const chatOpen = useStore(viewStore, ({ drawer }) => drawer === 'chat');
  return (
    <header className="flex h-11 shrink-0 items-center gap-1.5 border-b bg-surface px-2">
      <IconButton icon={PanelLeft} label={t('toggleSidebar')} onClick={toggleSidebar} />
      <h1 className="flex shrink-0 items-center gap-1.5 font-semibold">
        <img src="icon.svg" alt="" className="size-5" />
        {t('product')}
      </h1>
      <span className="mx-1 h-4 border-l" />
      <ErrorBoundary>
        <FlowTitle />
        <span className="grow" />
        <ProblemsButton />
        <ModelButton />
        <IconButton icon={Search} label={t('palette')} onClick={() => attempt(openPalette)} />
        <SettingsButton />
        <span className="mx-1 h-4 border-l" />
        <PublishButton />
        <Button icon={MessageSquare} aria-pressed={chatOpen} onClick={() => showDrawer(chatOpen ? undefined : 'chat')}>
          {t('chat')}
        </Button>
        <RunButton />
      </ErrorBoundary>
    </header>
  );
}
