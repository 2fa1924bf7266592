import { restoreFile, serializeFile } from '../../core/flow/restore.ts';
import { fileVersion } from '../../core/flow/schema.ts';
import type { Position } from '../../core/flow/types.ts';
import { isObject, tryParseJson } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { isUntrusted } from '../../storage/flows.ts';
import { useOpenDialogs } from '../../ui/dialog.tsx';
import { createPreference } from '../../ui/preference.ts';
import { toast } from '../../ui/toast.tsx';
import { planNodeOf } from '../editor/analysis.ts';
import { currentFlow } from '../editor/document.ts';
import { attempt } from '../editor/report.ts';
import { useView } from '../editor/view.ts';
import { saveNow } from '../library/autosave.ts';
import { changeRecord } from '../library/records.ts';
import { deleteNodes } from './actions.ts';
import { fragmentOf, insertFragment } from './fragment.ts';
import { m } from './menu-messages.ts';

/** Names the latest copy made in this browser, in any tab. Whatever else is pasted is as foreign as an import. */
const latestCopy = (): ReturnType<typeof createPreference<string>> => createPreference<string>('copied', '');

function selection(): string[] {
  return useView.getState().selection.filter(planNodeOf);
}

function copiedText(): string {
  const [mark, fragment] = [newId(), fragmentOf(selection())];
  latestCopy().setState(`${mark} ${fragment.id}`, true);
  return serializeFile({ format: 'tabloom', version: fileVersion, flows: [{ ...fragment, id: mark }] });
}

async function pasteText(text: string, at?: Position): Promise<void> {
  const data = tryParseJson(text);
  if (!isObject(data) || data.format !== 'tabloom') return void toast(m('nothingToPaste'));
  const file = restoreFile(data);
  const { id } = currentFlow();
  const [mark, ...source] = latestCopy().getState().split(' ');
  const foreign = mark !== file.flows[0].id;
  if (foreign && file.flows.length > 1) {
    // Its subflows belong in the library.
    return (await import('../library/transfer/import.ts')).importFiles([new File([text], file.flows[0].name)]);
  }
  if (foreign || (await isUntrusted(source.join(' ')))) {
    await saveNow();
    await changeRecord(id, { untrusted: true });
  }
  if (currentFlow().id === id) insertFragment(file.flows[0], at);
}

/** From a menu, where the browser sends no clipboard event and may refuse. */
async function withClipboard<T>(work: (clipboard: Clipboard) => Promise<T>): Promise<T | undefined> {
  try {
    return await work(navigator.clipboard);
  } catch {
    return void toast(m('useKeys'), { tone: 'warning' });
  }
}

export async function copy(cut: boolean): Promise<void> {
  const ids = selection();
  const written = await withClipboard((clipboard) => clipboard.writeText(copiedText()).then(() => true));
  if (written && cut) deleteNodes(ids);
}

export async function paste(at?: Position): Promise<void> {
  const text = await withClipboard((clipboard) => clipboard.readText());
  if (text !== undefined) await pasteText(text, at);
}

export function duplicate(): void {
  insertFragment(fragmentOf(selection()));
}

function isForCanvas({ defaultPrevented }: ClipboardEvent): boolean {
  const typing = document.activeElement?.closest('input, textarea, [contenteditable]');
  return !defaultPrevented && !typing && useOpenDialogs.getState().length === 0;
}

function onCopy(event: ClipboardEvent): void {
  if (!isForCanvas(event) || getSelection()?.toString() || selection().length === 0) return;
  event.preventDefault();
  event.clipboardData!.setData('text/plain', copiedText());
  if (event.type === 'cut') deleteNodes(selection());
}

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain');
  if (!isForCanvas(event) || !text) return;
  event.preventDefault();
  attempt(() => pasteText(text));
}

export function listenToClipboard(): void {
  document.addEventListener('copy', onCopy);
  document.addEventListener('cut', onCopy);
  document.addEventListener('paste', onPaste);
}
