import { onDemand } from '../core/cached.ts';
import type { FileValue } from '../core/files/file.ts';
import { holdFiles } from '../storage/file-holds.ts';

const storage = onDemand(() => import('../storage/files.ts'));

async function keep(file: File, store: 'pageFiles' | 'unheldFiles'): Promise<FileValue> {
  const [{ keepFile }, stores] = await Promise.all([import('../core/files/keep.ts'), storage()]);
  return keepFile(stores[store], file);
}

/** For the page's file boxes and previews. */
export const storedFiles = {
  add: (file: File): Promise<FileValue> => keep(file, 'pageFiles'),
  read: async ({ id }: FileValue): Promise<Blob | undefined> => (await storage()).pageFiles.get(id),
  hold: (file: Pick<FileValue, 'id'>): (() => void) => holdFiles([file]),
  async drawPage(pdf: File, page: number, signal: AbortSignal): Promise<Blob> {
    const { reader } = await import('../adapters/documents/browser.ts');
    return new Blob(await reader.pageImages(pdf, [page], signal));
  },
};

/** The chat holds a file only while it is attached, so one that is removed again goes at once. */
export const addAttachment = (file: File): Promise<FileValue> => keep(file, 'unheldFiles');
