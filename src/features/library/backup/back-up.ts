import { writeBackup } from '../../../storage/backup.ts';
import { saveNow } from '../autosave.ts';

export async function backUp(): Promise<Blob> {
  await saveNow();
  return writeBackup(async (_table, record) => record);
}
