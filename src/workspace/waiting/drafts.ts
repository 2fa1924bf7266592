import type { JsonObject } from '../../core/json.ts';
import { createPreference, watchPreference } from '../../storage/preferences.ts';
import { waitingRuns } from '../../storage/waiting.ts';

export interface AnswerDraft {
  values: JsonObject;
  /** For declining a call. */
  reason: string;
}

type Drafts = Record<string, Record<string, AnswerDraft>>;

/** Forms as far as they are filled in, by run or row and then by what it waits for. Any tab may answer, so all share them. */
export const draftsStore = createPreference<Drafts>('answerDrafts', {});
watchPreference<Drafts>('answerDrafts', (drafts) => draftsStore.setState(drafts, true));

export function keepDraft(id: string, waitingId: string, draft: AnswerDraft): void {
  draftsStore.setState((drafts) => ({ [id]: { ...drafts[id], [waitingId]: draft } }));
}

/** Drops the forms that these runs or rows wait for no longer. An answer that is asked again keeps what was typed. */
export async function forgetDrafts(ids = Object.keys(draftsStore.getState())): Promise<void> {
  for (const id of ids) {
    const open = new Set((await waitingRuns.get(id))?.waiting.map((each) => each.id));
    const { [id]: drafts = {}, ...others } = draftsStore.getState();
    const kept = Object.entries(drafts).filter(([waitingId]) => open.has(waitingId));
    draftsStore.setState(kept.length > 0 ? { ...others, [id]: Object.fromEntries(kept) } : others, true);
  }
}
