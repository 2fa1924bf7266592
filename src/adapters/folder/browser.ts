import { toFailure } from '../../core/failure.ts';
import { checkFileSize, decodeUtf8 } from '../flow-file/read.ts';
import { assertInside, isInside, isSideFolder, type FileChange, type Folder, type Listing } from './folder.ts';

const isGone = (error: unknown): boolean => (error as DOMException).name === 'NotFoundError';

function unlessGone(error: unknown): null {
  if (isGone(error)) return null;
  throw error;
}

/** A folder that the user picked, through the File System Access API. The browser keeps the page inside it. */
export function pickedFolder(id: string, root: FileSystemDirectoryHandle): Folder {
  let last = { text: '', listing: {} };

  async function stampsIn(folder: FileSystemDirectoryHandle, prefix: string): Promise<[string, string][]> {
    const found: Promise<[string, string][] | null>[] = [];
    for await (const entry of folder.values()) {
      const path = prefix + entry.name;
      if (entry.kind === 'directory' && isSideFolder(path)) found.push(stampsIn(entry, `${path}/`).catch(unlessGone));
      else if (entry.kind === 'file' && isInside(path))
        found.push(entry.getFile().then(({ lastModified, size }) => [[path, `${lastModified} ${size}`]], unlessGone));
    }
    return (await Promise.all(found)).flatMap((stamps) => stamps ?? []);
  }

  async function list(): Promise<Listing> {
    const listing = Object.fromEntries(await stampsIn(root, ''));
    const text = JSON.stringify(listing);
    if (text !== last.text) last = { text, listing };
    return last.listing;
  }

  async function placeOf(path: string, create = false): Promise<[folder: FileSystemDirectoryHandle, name: string]> {
    assertInside(path);
    const [first = '', name] = path.split('/');
    return name === undefined ? [root, first] : [await root.getDirectoryHandle(first, { create }), name];
  }

  async function textOf(path: string): Promise<string> {
    const [folder, name] = await placeOf(path);
    const file = await (await folder.getFileHandle(name)).getFile();
    checkFileSize(file.size);
    return decodeUtf8(await file.arrayBuffer());
  }

  async function write(changes: FileChange[]): Promise<boolean> {
    for (const { path, was } of changes) if ((await textOf(path).catch(unlessGone)) !== was) return false;
    for (const { path, was, text } of changes) {
      const [folder, name] = await placeOf(path, text !== null);
      if (text === null) {
        await folder.removeEntry(name);
        if (folder !== root && (await folder.keys().next()).done) await root.removeEntry(folder.name);
        continue;
      }
      try {
        // The browser writes to a file of its own, and puts that in place on closing.
        const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
        await new Blob([text]).stream().pipeTo(stream);
      } catch (error) {
        if (was === null) await folder.removeEntry(name).catch(unlessGone);
        throw error;
      }
    }
    return true;
  }

  const read: Folder['read'] = (paths) =>
    Promise.all(paths.map((path) => textOf(path).catch(unlessGone).catch(toFailure)));
  return { id, name: root.name, list, read, write };
}
