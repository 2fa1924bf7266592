import { create } from 'zustand';
import { openOverlay } from '../editor/overlays.tsx';

export type SettingsTab = 'models' | 'credentials' | 'relays' | 'knowledge' | 'prices' | 'general';

/** Outside the dialog, which is mounted anew when the language changes. Unset while it is closed. */
export const useSettingsTab = create<SettingsTab | undefined>(() => undefined);

export async function openSettings(tab: SettingsTab = 'models'): Promise<void> {
  const open = useSettingsTab.getState();
  useSettingsTab.setState(tab, true);
  if (open) return;
  await openOverlay(async () => (await import('./settings-dialog.tsx')).SettingsDialog, {});
  useSettingsTab.setState(undefined, true);
}

/** Asks for a new connection, and gives its name. */
export function connectModel(name?: string): Promise<string | undefined> {
  return openOverlay(async () => (await import('./connection-dialog.tsx')).ConnectionDialog, { name });
}
