import { Cpu, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { t } from './bar-messages.ts';
import { connectModel, openSettings } from './open-settings.ts';
import { useSettings } from './store.ts';

export function ModelButton(): ReactNode {
  const { loaded, connections, defaultConnection: chosen } = useSettings();
  if (!loaded) return null;
  return (
    <Button
      variant="ghost"
      icon={chosen ? Cpu : Plug}
      title={chosen ? t('defaultTitle', { name: chosen.name }) : t('demoTitle')}
      onClick={() => void (connections.length > 0 ? openSettings('models') : connectModel())}
    >
      <span className="max-w-40 truncate">{chosen ? chosen.model || chosen.name : t('demo')}</span>
    </Button>
  );
}
