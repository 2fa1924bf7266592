import type { Keyed, Table } from '../../storage/table.ts';
import { download } from '../../ui/download.ts';
import { saveName } from './transfer/save-name.ts';

/** Hands over a record that cannot be opened, for repair by hand. A draft's text is a flow file. */
export async function downloadDamaged<T extends Keyed>(table: Table<T>, id: string, name: string): Promise<void> {
  const record = (await table.get(id)) as { text?: unknown } | undefined;
  const text = typeof record?.text === 'string' ? record.text : JSON.stringify(record ?? { id });
  download(`${saveName(name)}.damaged.json`, text);
}
