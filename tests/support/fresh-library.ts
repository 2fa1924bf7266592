import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';
import { vi } from 'vitest';

/** The library's modules, loaded anew over an empty database or the given one: another browser profile. */
export async function freshLibrary(factory = new IDBFactory()) {
  globalThis.indexedDB = factory;
  vi.resetModules();
  const library = {
    ...(await import('../../src/core/flow/restore.ts')),
    ...(await import('../../src/storage/backup.ts')),
    ...(await import('../../src/storage/conversations.ts')),
    ...(await import('../../src/storage/flows.ts')),
    ...(await import('../../src/storage/knowledge.ts')),
    ...(await import('../../src/storage/table.ts')),
    ...(await import('../../src/storage/versions.ts')),
    ...(await import('../../src/workspace/bundle.ts')),
    ...(await import('../../src/workspace/document.ts')),
    ...(await import('../../src/workspace/library/autosave.ts')),
    ...(await import('../../src/features/library/backup/back-up.ts')),
    ...(await import('../../src/features/library/backup/restore.ts')),
    ...(await import('../../src/workspace/library/versions.ts')),
    ...(await import('../../src/workspace/library/records.ts')),
    ...(await import('../../src/workspace/library/save-state.ts')),
    ...(await import('../../src/workspace/library/add-file.ts')),
    ...(await import('../../src/features/library/transfer/export.ts')),
    ...(await import('../../src/workspace/settings/save.ts')),
    ...(await import('../../src/workspace/settings/store.ts')),
  };
  await library.flows.ids();
  return {
    ...library,
    add: (file: object, options = {}) => library.addFile(library.restoreFile(file), { untrusted: true, ...options }),
    draft: async (id: string) => (await library.loadDraft(id))!.flow,
    /** What the flow would run with. */
    bundle: async (id: string) => library.bundleFlow((await library.loadDraft(id))!.flow),
    names: async () => (await library.listRecords()).map(({ name }) => name).sort(),
    async restore(blob: Blob) {
      const backup = await library.readBackup(blob);
      return library.restoreBackup(backup, library.flowsIn(backup).found);
    },
  };
}
