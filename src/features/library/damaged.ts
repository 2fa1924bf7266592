import { draftTables, readDraftText } from '../../storage/flows.ts';
import type { Keyed, Table } from '../../storage/table.ts';
import { read } from '../../storage/transaction.ts';
import { download } from '../../ui/download.ts';
import { saveName } from './transfer/save-name.ts';

/** Hands over a record that cannot be opened, for repair by hand. A draft's text is a flow file. */
export async function downloadDamaged<T extends Keyed>(table: Table<T>, id: string, name: string): Promise<void> {
  const text = table.name === 'drafts' && (await read(draftTables, (transaction) => readDraftText(transaction, id)));
  const record = typeof text === 'string' ? text : JSON.stringify((await table.get(id)) ?? { id });
  download(`${saveName(name)}.damaged.json`, record);
}
