import { flows, isUntrusted } from '../../storage/flows.ts';
import { currentFlow } from '../editor/document.ts';

let copied: { text: string; flowId: string } | undefined;

/** Call with the text that Copy or Cut puts on the clipboard. */
export function noteCopied(text: string): void {
  copied = { text, flowId: currentFlow().id };
}

/** Await before pasted nodes enter the open flow. Unless this tab copied them from a trusted flow, it will ask again. */
export async function notePasted(text: string): Promise<void> {
  const { id } = currentFlow();
  if (copied?.text === text && !(await isUntrusted(copied.flowId))) return;
  await flows.update(id, (record) => record && { ...record, untrusted: true });
}
