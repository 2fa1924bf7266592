import { parseDraft, draftText } from '../../storage/flows.ts';
import { tryStorage } from '../../ui/web-storage.ts';
import { baseStamps, storeEdit, tabId, unsavedFlows } from './autosave.ts';

const prefix = 'tabloom.unsaved.';

/** A closing page cannot wait for IndexedDB, so its last edits go to localStorage, which writes at once. */
export function keepEditsOnLeaving(): void {
  addEventListener('pagehide', () => {
    const edits = [...unsavedFlows].map(([id, flow]) => ({ base: baseStamps.get(id), text: draftText(flow) }));
    if (edits.length > 0) tryStorage(() => localStorage.setItem(prefix + tabId, JSON.stringify(edits)));
  });
  // Back has brought this very page to life again, and it saves its own edits.
  addEventListener('pageshow', () => tryStorage(() => localStorage.removeItem(prefix + tabId)));
}

/** Stores what closed tabs left. What cannot be stored now stays for the next visit. */
export async function recoverEdits(): Promise<void> {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(prefix))) {
    await recover(key).catch(() => undefined);
  }
}

async function recover(key: string): Promise<void> {
  const edits = JSON.parse(localStorage.getItem(key) ?? '[]') as { base?: string; text: string }[];
  const left = [];
  for (const edit of edits) {
    try {
      await storeEdit(parseDraft(edit.text), edit.base, key.slice(prefix.length));
    } catch {
      left.push(edit);
    }
  }
  if (left.length > 0) localStorage.setItem(key, JSON.stringify(left));
  else localStorage.removeItem(key);
}
