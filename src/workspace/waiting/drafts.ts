import { waitingRuns, type WaitingRecord } from '../../storage/waiting.ts';
import { chatStoreOf, type AnswerDraft } from '../chat/chat-state.ts';

export function keepDraft({ id, flow }: WaitingRecord, waitingId: string, draft: AnswerDraft): void {
  chatStoreOf(flow.id).setState(({ answers }) => ({
    answers: { ...answers, [id]: { ...answers?.[id], [waitingId]: draft } },
  }));
}

/** Drops a run's forms once it waits for them no longer. An answer that is asked again keeps what was typed. */
export async function forgetDrafts({ id, flow }: WaitingRecord): Promise<void> {
  // Any write would put this tab's unsent message over another's.
  if (!chatStoreOf(flow.id).getState().answers?.[id]) return;
  const open = new Set((await waitingRuns.get(id))?.waiting.map((each) => each.id));
  chatStoreOf(flow.id).setState(({ answers: { [id]: drafts = {}, ...others } = {} }) => {
    const kept = Object.entries(drafts).filter(([waitingId]) => open.has(waitingId));
    return { answers: kept.length > 0 ? { ...others, [id]: Object.fromEntries(kept) } : others };
  });
}
