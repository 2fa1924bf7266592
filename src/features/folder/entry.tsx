import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { onDemand } from '../../ui/on-demand.tsx';
import { folderStore } from '../../workspace/folder/state.ts';
import { openOverlay } from '../editor/index.ts';

const Notices = onDemand(async () => (await import('./notices.tsx')).TopNotices);

/** Shows only while the linked folder needs the user. */
export function FolderBanner(): ReactNode {
  return useStore(folderStore, (state) => Boolean(state?.outage ?? state?.issues.length)) && <Notices />;
}

export function openFolderDialog(): Promise<void> {
  return openOverlay(async () => (await import('./folder-dialog.tsx')).FolderDialog, {});
}
