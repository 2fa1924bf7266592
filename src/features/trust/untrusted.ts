import type { Program } from '../../core/flow/program.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { flows, isUntrusted } from '../../storage/flows.ts';
import { currentFlow } from '../../workspace/document.ts';

/** Before a flow or subflow from outside first runs, shows what it can reach. False if the user backs out. */
export async function confirmTrust({ file }: Program): Promise<boolean> {
  const ids = [...new Set(file.flows.map(({ id }) => id))];
  // When storage cannot say, it is safer to ask.
  const flags = await Promise.all(ids.map((id) => isUntrusted(id).catch(() => true)));
  const untrusted = ids.filter((_id, index) => flags[index]);
  return untrusted.length === 0 || (await import('./review.ts')).review(file, untrusted);
}

export async function confirmApp(file: FlowFile, name: string): Promise<boolean | undefined> {
  return (await import('./review.ts')).reviewApp(file, name);
}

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
