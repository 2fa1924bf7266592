import { BookOpen, KeyRound, Plug, Settings } from 'lucide-react';
import type { Command } from '../editor/index.ts';
import { connectModel, openSettings } from './open-settings.ts';
import { t } from './top-bar-messages.ts';

export function commands(): Command[] {
  return [
    { id: 'settings.open', label: t('settings'), icon: Settings, shortcut: 'Mod+,', run: () => openSettings() },
    { id: 'settings.connect', label: t('connect'), icon: Plug, run: () => connectModel() },
    { id: 'settings.credentials', label: t('credentials'), icon: KeyRound, run: () => openSettings('credentials') },
    { id: 'settings.knowledge', label: t('knowledge'), icon: BookOpen, run: () => openSettings('knowledge') },
  ].map((command) => ({ ...command, group: t('settings') }));
}
