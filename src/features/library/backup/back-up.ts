import { indexFile, type IndexedFile } from '../../../adapters/knowledge/indexed-file.ts';
import { fileVersion } from '../../../core/flow/schema.ts';
import { restoreFlow } from '../../../core/flow/restore.ts';
import type { Flow } from '../../../core/flow/types.ts';
import { writeBackup } from '../../../storage/backup.ts';
import type { TableName } from '../../../storage/database.ts';
import { draftText, parseDraft, type DraftRecord } from '../../../storage/flows.ts';
import type { FileRecord } from '../../../storage/knowledge.ts';
import type { Keyed } from '../../../storage/table.ts';
import type { VersionRecord } from '../../../storage/versions.ts';
import { currentSettings } from '../../settings/store.ts';
import { withoutSecrets } from '../../settings/without-secrets.ts';
import { saveNow, unsavedFlows } from '../autosave.ts';
import { sameJson } from '../same-flow.ts';
import { withoutAnySecret } from '../transfer/export.ts';

/** Everything but secrets, with the edits that could not be saved in place of the stored drafts. */
export async function backUp(): Promise<Blob> {
  await Promise.all([saveNow(), currentSettings()]);
  return writeBackup(async (table, record) => {
    // A damaged record is kept as it is, less the stored secrets.
    const clean = await cleanRecord(table, record).catch(() => withoutSecrets(record));
    return { ...clean, id: record.id, ownerId: record.ownerId };
  });
}

async function cleanRecord(table: TableName, record: Keyed): Promise<object> {
  switch (table) {
    case 'drafts':
      return { ...record, text: draftText(await cleanFlow(latestOf(record as DraftRecord))) };
    case 'versions':
      return { ...record, flow: await cleanFlow(restoreFlow((record as VersionRecord).flow)) };
    case 'knowledgeFiles':
      return { ...record, file: cleanDocument((record as FileRecord).file) };
    default:
      return withoutSecrets(record);
  }
}

/** An edit that could not be opened again must not take the place of a draft that can. */
function latestOf({ id, text }: DraftRecord): Flow {
  const edited = unsavedFlows.get(id);
  try {
    return parseDraft(edited ? draftText(edited) : text);
  } catch {
    return parseDraft(text);
  }
}

async function cleanFlow(flow: Flow): Promise<Flow> {
  return (await withoutAnySecret({ format: 'tabloom', version: fileVersion, flows: [flow] })).flows[0];
}

/** The index holds a document's words, so it is made again if the text had a secret. */
function cleanDocument(file: IndexedFile): IndexedFile {
  const chunks = withoutSecrets(file.chunks);
  return sameJson(chunks, file.chunks) ? file : { ...file, ...indexFile(file.name, chunks) };
}
