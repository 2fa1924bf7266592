import { tableNames, type TableName } from './database.ts';
import { flows } from './flows.ts';
import { write } from './transaction.ts';

/** By table, the tables whose records it owns. */
const owned: Partial<Record<TableName, TableName[]>> = {
  flows: ['versions', 'conversations', 'runs', 'traces', 'pins', 'batches'],
  batches: ['batchRows'],
  runs: ['traces'],
};

/** Deletes flows with all that belongs to them, and gives their ids. One that another tab took out of the trash stays. */
export function deleteTrashed(ids: string[]): Promise<string[]> {
  return write(tableNames, async (transaction) => {
    async function remove(name: TableName, id: string): Promise<void> {
      for (const part of owned[name] ?? [])
        await Promise.all((await transaction({ name: part }).ids(id)).map((partId) => remove(part, partId)));
      await transaction({ name }).delete(id);
    }
    const deleted: string[] = [];
    for (const id of ids) {
      if (!(await transaction(flows).get(id))?.trashedAt) continue;
      await Promise.all([remove('flows', id), remove('drafts', id), remove('tests', id)]);
      deleted.push(id);
    }
    return deleted;
  });
}
