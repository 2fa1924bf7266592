import { Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/controls/button.tsx';
import { t } from './bar-messages.ts';
import { openSettings } from './open-settings.ts';

export function SettingsButton(): ReactNode {
  return <IconButton icon={Settings} label={t('settings')} onClick={() => void openSettings()} />;
}
