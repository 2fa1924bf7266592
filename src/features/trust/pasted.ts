import { flows, isUntrusted } from '../../storage/flows.ts';
import { currentFlow } from '../../workspace/document.ts';

let copied: { text: string; untrusted: Promise<boolean> } | undefined;

/** Call with the text that Copy or Cut puts on the clipboard. */
export function noteCopied(text: string): void {
  // Asked now: trust that the flow gets later does not cover nodes that were cut from it.
  copied = { text, untrusted: isUntrusted(currentFlow().id).catch(() => true) };
}

/** Await before pasted nodes enter the open flow. Unless this tab copied them from a trusted flow, it will ask again. */
export async function notePasted(text: string): Promise<void> {
  const { id } = currentFlow();
  if (copied?.text === text && !(await copied.untrusted)) return;
  await flows.update(id, (record) => record && { ...record, untrusted: true });
}
