import { Keyboard, Languages, Monitor, Moon, PanelLeft, PanelRight, Search, Sun, Workflow } from 'lucide-react';
import { languageNames, setLanguage, setTheme } from '../../workspace/appearance.ts';
import { drawerTabs, showDrawer, showSidebar, toggleSidebar, viewStore } from '../../workspace/view.ts';
import { type Command, openOverlay } from '../editor/index.ts';
import { t } from './messages.ts';

const themeIcons = { light: Sun, dark: Moon, system: Monitor };

export function openCommandPalette(allCommands: () => Command[]): Promise<void> {
  return openOverlay(async () => (await import('./dialogs.tsx')).CommandPalette, { allCommands });
}

/** The commands of no one feature. Two of them show `allCommands`, which only app/ can list. */
export function viewCommands(allCommands: () => Command[]): Command[] {
  const openShortcutSheet = (): Promise<void> =>
    openOverlay(async () => (await import('./dialogs.tsx')).ShortcutSheet, { allCommands });
  const toggleDrawer = (): void => showDrawer(viewStore.getState().drawer ? undefined : 'chat');
  const view = [
    { id: 'palette', label: t('palette'), icon: Search, shortcut: 'Mod+K', run: () => openCommandPalette(allCommands) },
    { id: 'shortcuts', label: t('shortcuts'), icon: Keyboard, shortcut: '?', run: openShortcutSheet },
    { id: 'sidebar', label: t('sidebar'), icon: PanelLeft, shortcut: 'Mod+B', run: toggleSidebar },
    { id: 'drawer', label: t('drawer'), icon: PanelRight, shortcut: 'Mod+J', run: toggleDrawer },
    { id: 'flows', label: t('flows'), icon: Workflow, run: () => showSidebar('flows') },
    ...drawerTabs.map((tab) => ({ id: `drawer-${tab}`, label: t(tab), icon: PanelRight, run: () => showDrawer(tab) })),
  ];
  const appearance = [
    ...(['light', 'dark', 'system'] as const).map((id) => ({
      id,
      label: t(id),
      icon: themeIcons[id],
      run: () => setTheme(id),
    })),
    ...(['en', 'zh'] as const).map((id) => ({
      id,
      label: t('language', { name: languageNames[id] }),
      icon: Languages,
      run: () => setLanguage(id),
    })),
  ];
  return [
    ...view.map((command) => ({ ...command, group: t('view') })),
    ...appearance.map((command) => ({ ...command, group: t('appearance') })),
  ];
}
