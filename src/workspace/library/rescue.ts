import { toFailure } from '../../core/failure.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { draftText, loadDraft, parseDraft } from '../../storage/flows.ts';
import { tryStorage } from '../../storage/preferences.ts';
import { notify } from '../notices.ts';
import { baseStamps, storeEdit, tabId, unsavedFlows } from './autosave.ts';
import { t } from './messages.ts';

const prefix = 'tabloom.unsaved.';

interface Edit {
  base?: string;
  text: string;
  /** The flow's tests and evaluation did not fit in localStorage, so recovery takes the stored ones. */
  withoutTests?: boolean;
}

function leaveEdits(withoutTests: boolean): true {
  const edits = [...unsavedFlows].map(([id, flow]): Edit => {
    const text = draftText(withoutTests ? { ...flow, tests: undefined, evaluation: undefined } : flow);
    return { base: baseStamps.get(id), text, withoutTests };
  });
  localStorage.setItem(prefix + tabId, JSON.stringify(edits));
  return true;
}

/** A closing page cannot wait for IndexedDB, so its last edits go to localStorage, which writes at once. */
export function keepEditsOnLeaving(): void {
  addEventListener('pagehide', () => {
    if (unsavedFlows.size > 0 && !tryStorage(() => leaveEdits(false))) tryStorage(() => leaveEdits(true));
  });
  // A page restored from the back/forward cache still has its edits, and saves them itself.
  addEventListener('pageshow', () => tryStorage(() => localStorage.removeItem(prefix + tabId)));
}

/** Stores what closed tabs left. What cannot be stored now stays for the next visit. */
export async function recoverEdits(): Promise<void> {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(prefix))) {
    await recover(key).catch(reportUnrescued);
  }
}

function reportUnrescued(error: unknown): void {
  notify(t('notRescued', { cause: describeFailure(toFailure(error)) }), { tone: 'warning', durationMs: 60_000 });
}

async function recover(key: string): Promise<void> {
  const edits = JSON.parse(localStorage.getItem(key) ?? '[]') as Edit[];
  const left = [];
  for (const edit of edits) {
    try {
      const flow = parseDraft(edit.text);
      const stored = edit.withoutTests && (await loadDraft(flow.id))?.flow;
      if (stored) Object.assign(flow, { tests: stored.tests, evaluation: stored.evaluation });
      await storeEdit(flow, edit.base, key.slice(prefix.length));
    } catch (error) {
      reportUnrescued(error);
      left.push(edit);
    }
  }
  if (left.length > 0) localStorage.setItem(key, JSON.stringify(left));
  else localStorage.removeItem(key);
}
