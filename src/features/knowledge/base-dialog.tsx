import type { ReactNode } from 'react';
import { formats } from '../../adapters/documents/formats.ts';
import { baseFiles, bases, loadFiles } from '../../storage/knowledge.ts';
import { FileDrop, useFileDrop } from '../../ui/controls/file-drop.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { useQuery } from '../editor/index.ts';
import { Embeddings } from './embeddings.tsx';
import { FileList } from './file-list.tsx';
import { addFiles } from './jobs.ts';
import { t } from './messages.ts';
import { QueryBox } from './query-box.tsx';

export function BaseDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const base = useQuery(bases, () => bases.get(id), id);
  const files = useQuery(baseFiles, () => loadFiles(id), id) ?? [];
  const add = (sources: File[]): void => addFiles(id, sources);
  const { handlers } = useFileDrop(add);
  if (!base) return null;
  return (
    <Dialog title={base.name} size="xl" onClose={onClose}>
      <div
        {...handlers}
        className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[3fr_2fr] gap-4 sm:grid-cols-2 sm:grid-rows-1"
      >
        <div className="flex min-h-0 flex-col gap-3">
          <FileDrop autoFocus multiple accept={Object.keys(formats).join()} hint={t('formats')} onFiles={add} />
          <FileList base={base} files={files} />
          <Embeddings base={base} files={files} />
        </div>
        <QueryBox baseId={id} />
      </div>
    </Dialog>
  );
}
