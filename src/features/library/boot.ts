import { restoreFile } from '../../core/flow/restore.ts';
import { openDocument } from '../editor/document.ts';

export async function bootLibrary(): Promise<void> {
  openDocument(restoreFile(await (await fetch('templates/currency.tabloom.json')).json()).flows[0]);
}
