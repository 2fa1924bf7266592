import type { IndexedFile } from '../adapters/knowledge/indexed-file.ts';
import { cached } from '../core/cached.ts';
import { Table, deleteWithOwned } from './table.ts';
import { write } from './transaction.ts';

export interface Base {
  id: string;
  name: string;
  /** The embedding model. With one, a search ranks by meaning as well as by keywords. */
  embeddings?: { connection: string; model: string };
}

export interface FileRecord {
  id: string;
  ownerId: string;
  file: IndexedFile;
}

export const bases = new Table<Base>('knowledgeBases');
export const baseFiles = new Table<FileRecord>('knowledgeFiles');

function fileId(baseId: string, name: string): string {
  return JSON.stringify([baseId, name]);
}

function toRecord(baseId: string, file: IndexedFile): FileRecord & { revision: number } {
  return { id: fileId(baseId, file.name), ownerId: baseId, file, revision: 1 };
}

export async function listBases(): Promise<Base[]> {
  const named = (await bases.list()).map((base) => ({ ...base, name: String(base.name) }));
  return named.sort((a, b) => a.name.localeCompare(b.name));
}

const loadedFiles = new Map<string, Promise<FileRecord | undefined>>();
const loadedBases = new Map<string, Promise<IndexedFile[]>>();
/** The ids that a base's files have or had. Kept up to date, as listing them again would cost more with each file. */
const knownIds = new Map<string, Promise<Set<string>>>();
baseFiles.watch(({ ids }) => {
  for (const id of ids) {
    const [baseId] = JSON.parse(id) as [string];
    loadedFiles.delete(id);
    loadedBases.delete(baseId);
    // Whoever asked for the listing hears of its failure.
    knownIds.get(baseId)?.then(
      (known) => known.add(id),
      () => {},
    );
  }
});

function loadOnce<T>(cache: Map<string, Promise<T>>, key: string, load: () => Promise<T>): Promise<T> {
  return cached(cache, key, () => {
    const loading = load();
    loading.catch(() => cache.delete(key));
    return loading;
  });
}

/** Each file is read once, index and all, and then kept until it changes in any tab. */
export function loadFiles(baseId: string): Promise<IndexedFile[]> {
  return loadOnce(loadedBases, baseId, async () => {
    const ids = await loadOnce(knownIds, baseId, async () => new Set(await baseFiles.ids(baseId)));
    const records = await Promise.all([...ids].sort().map(loadRecord));
    return records.flatMap((record) => record?.file ?? []);
  });
}

export async function loadFile(baseId: string, name: string): Promise<IndexedFile | undefined> {
  return (await loadRecord(fileId(baseId, name)))?.file;
}

function loadRecord(id: string): Promise<FileRecord | undefined> {
  return loadOnce(loadedFiles, id, () => baseFiles.get(id));
}

export async function createBase(base: Base, files: IndexedFile[] = []): Promise<void> {
  await write(['knowledgeBases', 'knowledgeFiles'], (transaction) =>
    Promise.all([
      transaction(bases).put({ ...base, revision: 1 }),
      ...files.map((file) => transaction(baseFiles).put(toRecord(base.id, file))),
    ]),
  );
}

/** Replaces a file of the same name. Nothing is written if the base is gone, or `onlyIf` refuses the file stored now. */
export async function putFile(
  baseId: string,
  file: IndexedFile,
  onlyIf?: (current: IndexedFile | undefined) => boolean,
): Promise<void> {
  const record = toRecord(baseId, file);
  await write(['knowledgeBases', 'knowledgeFiles'], async (transaction) => {
    const files = transaction(baseFiles);
    if (onlyIf && !onlyIf((await files.get(record.id))?.file)) return;
    if (await transaction(bases).get(baseId)) await files.put(record);
  });
}

export function deleteFile(baseId: string, name: string): Promise<void> {
  return baseFiles.delete(fileId(baseId, name));
}

export function deleteBase(id: string): Promise<void> {
  return write([bases.name, baseFiles.name], (transaction) => deleteWithOwned(transaction, bases.name, id));
}
