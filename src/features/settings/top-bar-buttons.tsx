import { Cpu, Plug, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { settingsStore } from '../../workspace/settings/store.ts';
import { connectModel, openSettings } from './open-settings.ts';
import { t } from './top-bar-messages.ts';

export function ModelButton(): ReactNode {
  const { loaded, connections, defaultConnection: chosen } = useStore(settingsStore);
  if (!loaded) return null;
  return (
    <Button
      variant="ghost"
      className="min-w-16 shrink"
      icon={chosen ? Cpu : Plug}
      title={chosen ? t('defaultTitle', { name: chosen.name }) : t('demoTitle')}
      onClick={() => void (connections.length > 0 ? openSettings('models') : connectModel())}
    >
      <span className="max-w-40 truncate">{chosen ? chosen.model || chosen.name : t('demo')}</span>
    </Button>
  );
}

export function SettingsButton(): ReactNode {
  return <IconButton icon={Settings} label={t('settings')} onClick={() => void openSettings()} />;
}
