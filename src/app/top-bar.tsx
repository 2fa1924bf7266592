import { Ellipsis, Gauge, MessageSquare, PanelLeft, Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { ProblemsButton } from '../features/inspector/index.ts';
import { actions, FlowTitle, PublishButton } from '../features/library/index.ts';
import { RunButton } from '../features/runs/index.ts';
import { ModelButton, openSettings, SettingsButton } from '../features/settings/index.ts';
import { WaitingButton } from '../features/waiting/index.ts';
import { Button, IconButton } from '../ui/controls/button.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Menu } from '../ui/overlays/menu.tsx';
import { attempt } from '../workspace/notices.ts';
import { showDrawer, showEvaluation, toggleSidebar } from '../workspace/view.ts';
import { t } from './messages.ts';
import { usePanels } from './room.ts';

const openPalette = async (): Promise<void> => (await import('./commands.ts')).openPalette();

export function TopBar(): ReactNode {
  const divider = <span className="mx-1 h-4 border-l max-sm:hidden" />;
  return (
    <header className="flex h-11 shrink-0 items-center gap-0.5 border-b bg-surface px-2 sm:gap-1.5">
      <IconButton icon={PanelLeft} label={t('toggleSidebar')} onClick={toggleSidebar} />
      <h1 className="flex shrink-0 items-center gap-1.5 font-semibold max-sm:sr-only">
        <img src="icon.svg" alt="" className="size-5" />
        {t('product')}
      </h1>
      {divider}
      <ErrorBoundary>
        <FlowTitle />
        <span className="grow" />
        <WaitingButton />
        <ProblemsButton />
        <div className="contents max-lg:hidden">
          <ModelButton />
          <IconButton icon={Search} label={t('palette')} onClick={() => attempt(openPalette)} />
          <SettingsButton />
          {divider}
          <EvaluateButton />
          <PublishButton />
        </div>
        <MainMenu />
        <ChatButton />
        <RunButton />
      </ErrorBoundary>
    </header>
  );
}

/** Holds what a narrow bar has no room for. */
function MainMenu(): ReactNode {
  const items = [
    { label: t('templates'), ...actions.templates },
    { label: t('evaluate'), icon: Gauge, run: () => showEvaluation(true) },
    { label: t('publish'), ...actions.publish },
    { label: t('palette'), icon: Search, run: openPalette },
    { label: t('settings'), icon: Settings, run: () => openSettings() },
  ].map(({ run, ...item }) => ({ ...item, onSelect: () => attempt(run) }));
  const trigger = <IconButton icon={Ellipsis} label={t('menu')} className="lg:hidden" />;
  return <Menu align="end" trigger={trigger} items={items} />;
}

function EvaluateButton(): ReactNode {
  const { evaluating } = usePanels();
  return (
    <Button variant="ghost" icon={Gauge} aria-pressed={evaluating} onClick={() => showEvaluation(!evaluating)}>
      <span className="max-xl:sr-only">{t('evaluate')}</span>
    </Button>
  );
}

function ChatButton(): ReactNode {
  const open = usePanels().drawer === 'chat';
  return (
    <Button
      icon={MessageSquare}
      aria-pressed={open}
      className="max-sm:mr-1 max-sm:px-2"
      onClick={() => showDrawer(open ? undefined : 'chat')}
    >
      <span className="max-sm:sr-only">{t('chat')}</span>
    </Button>
  );
}
