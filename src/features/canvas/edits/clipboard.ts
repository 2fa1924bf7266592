import { filesIn } from '../../../core/files/file.ts';
import { restoreFile, serializeFile } from '../../../core/flow/restore.ts';
import { fileVersion } from '../../../core/flow/schema.ts';
import type { FlowFile, Position } from '../../../core/flow/types.ts';
import { isObject, tryParseJson } from '../../../core/json.ts';
import { holdFiles } from '../../../storage/file-holds.ts';
import { isOnCanvas, returnToCanvas, watchAttention } from '../../../ui/attention.ts';
import { useOpenDialogs } from '../../../ui/overlays/dialog.tsx';
import { toast } from '../../../ui/overlays/toast.tsx';
import { planNodeOf } from '../../../workspace/analysis.ts';
import { currentFlow } from '../../../workspace/document.ts';
import { saveNow } from '../../../workspace/library/autosave.ts';
import { attempt } from '../../../workspace/notices.ts';
import { viewStore } from '../../../workspace/view.ts';
import { importFiles } from '../../library/index.ts';
import { warnOfCopiedSecrets } from '../../secrets/index.ts';
import { noteCopied, notePasted } from '../../trust/index.ts';
import { m } from '../menu-messages.ts';
import { openCurlDialog } from '../popups.ts';
import { deleteNodes } from './actions.ts';
import { fragmentOf, insertFragment, returnFragment, type Copied } from './fragment.ts';

const fields = 'input, textarea, [contenteditable]';

function selection(): string[] {
  return viewStore.getState().selection.filter(planNodeOf);
}

/** What this tab last put on the clipboard. The text lacks the edges and callers that tied it to its flow. */
let copied: (Copied & { text: string; release: () => void }) | undefined;

function copiedText(): string {
  const ids = selection();
  const fragment = fragmentOf(ids);
  const file: FlowFile = { format: 'tabloom', version: fileVersion, flows: [fragment] };
  const text = serializeFile(file);
  copied?.release();
  // The text names a field's sample file, which after a cut nothing else may.
  copied = { text, fragment, ids, origin: currentFlow(), release: holdFiles(filesIn(fragment)) };
  noteCopied(text);
  attempt(() => warnOfCopiedSecrets(file));
  return text;
}

async function pasteCurl(pasted: string, position?: Position): Promise<void> {
  const { isCurl } = await import('../../../adapters/api-import/curl.ts');
  if (isCurl(pasted)) await openCurlDialog({ pasted, position });
  else toast(m('nothingToPaste'));
}

async function pasteText(pasted: string, position?: Position): Promise<void> {
  // Windows hands back its own line endings.
  const text = pasted.replaceAll('\r\n', '\n');
  const data = tryParseJson(text);
  const isYaml = data === undefined && /^format: *["']?tabloom\b/m.test(text);
  if (!isYaml && (!isObject(data) || data.format !== 'tabloom')) return pasteCurl(text, position);
  const { id } = currentFlow();
  const file = isYaml
    ? (await import('../../../adapters/flow-file/yaml/flow.ts')).readFlowYaml(text)
    : restoreFile(data);
  // A file with subflows belongs in the library.
  if (file.flows.length > 1) return importFiles([new File([text], file.flows[0].name)]);
  // A new flow has no record to mark until it is saved.
  await saveNow();
  if (currentFlow().id !== id) return;
  await notePasted(text);
  if (currentFlow().id !== id) return;
  if (copied?.text !== text || !returnFragment(copied, position)) insertFragment(file.flows[0], position);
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
  const typing = document.activeElement?.closest(fields);
  return !defaultPrevented && !typing && useOpenDialogs.getState().length === 0;
}

function onCopy(event: ClipboardEvent): void {
  if (!isForCanvas(event) || getSelection()?.toString() || selection().length === 0) return;
  event.preventDefault();
  event.clipboardData?.setData('text/plain', copiedText());
  if (event.type === 'cut' && isOnCanvas()) deleteNodes(selection());
}

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain');
  if (!isForCanvas(event) || !text) return;
  event.preventDefault();
  returnToCanvas();
  attempt(() => pasteText(text));
}

/** Cards cannot be selected as text, so a click on one leaves a field's selection, and the browser would cut or paste there. */
function leaveText({ target }: Event): void {
  if (!(target instanceof Element) || !target.closest('.react-flow') || target.closest(fields)) return;
  document.activeElement?.closest<HTMLElement>(fields)?.blur();
  getSelection()?.removeAllRanges();
}

export function listenToClipboard(): void {
  watchAttention();
  document.addEventListener('pointerdown', leaveText, true);
  document.addEventListener('focusin', leaveText);
  document.addEventListener('copy', onCopy);
  document.addEventListener('cut', onCopy);
  document.addEventListener('paste', onPaste);
}
