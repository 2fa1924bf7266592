import { Fragment, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { OverlayHost } from '../features/editor/index.ts';
import { FolderBanner } from '../features/folder/index.ts';
import { StorageBanner } from '../features/library/index.ts';
import { FileAccess } from '../ui/files/access.ts';
import { PromptHost } from '../ui/overlays/prompts.tsx';
import { ToastHost } from '../ui/overlays/toast.tsx';
import { languageStore } from '../workspace/appearance.ts';
import { storedFiles } from '../workspace/files.ts';
import { Editor } from './editor.tsx';
import { Sidebar } from './sidebar.tsx';
import { TopBar } from './top-bar.tsx';

export function App(): ReactNode {
  return (
    <FileAccess value={storedFiles}>
      <Fragment key={useStore(languageStore)}>
        <div className="flex h-full flex-col overflow-hidden">
          <TopBar />
          <StorageBanner />
          <FolderBanner />
          <main className="relative flex min-h-0 grow">
            <Sidebar />
            <Editor />
          </main>
        </div>
        <OverlayHost />
        <PromptHost />
      </Fragment>
      <ToastHost />
    </FileAccess>
  );
}
