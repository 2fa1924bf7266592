import { draftTables, readDraftText } from '../storage/flows.ts';
import type { Table } from '../storage/table.ts';
import { type Keyed, read } from '../storage/transaction.ts';

export function download(name: string, data: BlobPart, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([data], { type }));
  link.download = name;
  link.click();
  // Safari reads the address after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A flow's name as part of a file's name, which needs no quoting in a shell or in code. */
export function saveName(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['flow'];
  return Array.from(words.join('-')).slice(0, 60).join('');
}

/** Hands over a record that cannot be opened, for repair by hand. A draft's text is a flow file. */
export async function downloadDamaged<T extends Keyed>(table: Table<T>, id: string, name: string): Promise<void> {
  const text = table.name === 'drafts' && (await read(draftTables, (transaction) => readDraftText(transaction, id)));
  const record = typeof text === 'string' ? text : JSON.stringify((await table.get(id)) ?? { id });
  download(`${saveName(name)}.damaged.json`, record);
}
