import type { ComponentType } from 'react';
import { create } from 'zustand';
import type { CredentialRef } from '../../core/engine/host.ts';
import { settingsStore } from '../../workspace/settings/store.ts';
import { openOverlay } from '../editor/index.ts';

export type SettingsTab = 'models' | 'credentials' | 'relays' | 'knowledge' | 'prices' | 'general';

/** The open tab, if any. It is kept here because a change of language mounts the dialog anew. */
export const useSettingsTab = create<SettingsTab | undefined>(() => undefined);

let KnowledgePanel: ComponentType | undefined;

/** Knowledge builds on this feature's pickers, so app/ supplies its tab. The app page has none. */
export function setKnowledgePanel(panel: ComponentType): void {
  KnowledgePanel = panel;
}

export async function openSettings(tab: SettingsTab = 'models'): Promise<void> {
  const open = useSettingsTab.getState();
  useSettingsTab.setState(tab, true);
  if (open) return;
  await openOverlay(async () => (await import('./settings-dialog.tsx')).SettingsDialog, { KnowledgePanel });
  useSettingsTab.setState(undefined, true);
}

/** Asks for a new connection, and gives its name. */
export function connectModel(name?: string): Promise<string | undefined> {
  return openOverlay(async () => (await import('./connections/connection-dialog.tsx')).ConnectionDialog, { name });
}

/**
 * Asks for a credential, or edits the stored one of that name, and proposes to allow it at `origin`.
 * Without a `type` it is for `{{credentials.NAME}}`, whose place says how it is sent.
 */
export function editCredential(
  ref: Pick<CredentialRef, 'name'> & Partial<CredentialRef>,
  origin?: string,
): Promise<CredentialRef | undefined> {
  const earlier = settingsStore.getState().credentials.find(({ name }) => name === ref.name);
  const origins = [...new Set([...(earlier?.origins ?? []), ...(origin ? [origin] : [])])];
  return openOverlay(async () => (await import('./credentials/credential-dialog.tsx')).CredentialDialog, {
    initial: { type: 'bearer', ...(earlier ?? ref), origins },
    earlier,
    placed: !earlier && !ref.type,
  });
}
