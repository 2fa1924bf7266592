import {
  Copy,
  Download,
  FolderGit2,
  HardDrive,
  History,
  LayoutGrid,
  Link,
  Plus,
  Rocket,
  Trash2,
  Upload,
} from 'lucide-react';
import type { Flow } from '../../core/flow/types.ts';
import { pickFiles } from '../../ui/controls/file-drop.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { saveNow } from '../../workspace/library/autosave.ts';
import { createFlow } from '../../workspace/library/navigation.ts';
import { type Command, openOverlay } from '../editor/index.ts';
import { openFolderDialog } from '../folder/index.ts';
import { t } from './messages.ts';

export function exportFlow(flow: Flow): Promise<void> {
  return openOverlay(async () => (await import('./transfer/export-dialog.tsx')).ExportDialog, { flow });
}

export async function importFiles(files: File[]): Promise<void> {
  await (await import('./transfer/import.ts')).importFiles(files);
}

export const actions = {
  newFlow: { icon: Plus, run: () => createFlow() },
  templates: {
    icon: LayoutGrid,
    run: () => openOverlay(async () => (await import('./browse/gallery-dialog.tsx')).GalleryDialog, {}),
  },
  duplicate: { icon: Copy, run: async () => (await import('./browse/organise.ts')).duplicateFlow(currentFlow().id) },
  import: { icon: Upload, run: async () => importFiles(await pickFiles({ multiple: true })) },
  export: { icon: Download, run: () => exportFlow(currentFlow()) },
  share: {
    icon: Link,
    run: () =>
      openOverlay(async () => (await import('./transfer/share-dialog.tsx')).ShareDialog, { flow: currentFlow() }),
  },
  publish: { icon: Rocket, run: async () => (await import('./publish.ts')).publishAndShowWays(currentFlow()) },
  versions: {
    icon: History,
    run: () => openOverlay(async () => (await import('./publishing/versions-dialog.tsx')).VersionsDialog, {}),
  },
  linkedFolder: { icon: FolderGit2, run: openFolderDialog },
  storage: {
    icon: HardDrive,
    run: () => openOverlay(async () => (await import('./backup/storage-dialog.tsx')).StorageDialog, {}),
  },
  trash: { icon: Trash2, run: async () => (await import('./browse/organise.ts')).trashFlow(currentFlow().id) },
};

function commandOf(name: keyof typeof actions): Command {
  return { id: `library.${name}`, label: t(name), group: t('flow'), ...actions[name] };
}

/** As the flow's menu shows them. */
export function commandGroups(): Command[][] {
  const groups = [
    ['newFlow', 'templates', 'duplicate'],
    ['import', 'export', 'share'],
    ['versions', 'linkedFolder', 'storage'],
    ['trash'],
  ] as const;
  return groups.map((names) => names.map(commandOf));
}

export function commands(): Command[] {
  const save = { id: 'library.save', label: t('saveNow'), group: t('flow'), shortcut: 'Mod+S', run: saveNow };
  return [...commandGroups().flat(), commandOf('publish'), save];
}
