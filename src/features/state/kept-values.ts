import { conversationState } from '../../core/engine/state.ts';
import type { Json } from '../../core/json.ts';
import { listConversations, listTurns, turns, type TurnRecord } from '../../storage/conversations.ts';
import { stateRecords } from '../../storage/state.ts';
import { transcriptOf } from '../../workspace/chat/transcript.ts';
import { t } from './messages.ts';

/** One key of one scope. It lives either in a record of its own or in the turns of a conversation. */
export interface KeptValue {
  recordId?: string;
  conversationId?: string;
  user?: string;
  key: string;
  value: Json;
}

export function titleOf({ conversationId, user }: KeptValue): string {
  if (conversationId !== undefined) return t('conversation');
  return user === undefined ? t('flow') : t('user', { user });
}

/** Without an id, those of the latest conversation, which is the one that the chat opens. */
export async function conversationValues(flowId: string, chosenId: string | undefined): Promise<KeptValue[]> {
  const conversationId = chosenId ?? (await listConversations(flowId))[0]?.id;
  if (conversationId === undefined) return [];
  const state = conversationState({ turns: await listTurns(flowId, conversationId) });
  return Object.entries(state).map(([key, value]) => ({ conversationId, key, value }));
}

/** The flow's own first, then each user's. */
export async function storedValues(flowId: string): Promise<KeptValue[]> {
  const values = (await stateRecords.list(flowId)).map(({ id, user, key, value }) => ({
    recordId: id,
    user,
    key,
    value,
  }));
  return values.sort((a, b) => (a.user ?? '').localeCompare(b.user ?? ''));
}

export async function deleteValues(flowId: string, values: KeptValue[]): Promise<void> {
  await stateRecords.delete(...values.flatMap(({ recordId }) => recordId ?? []));
  const inTurns = values.filter(({ conversationId }) => conversationId !== undefined);
  const conversationId = inTurns[0]?.conversationId;
  if (conversationId !== undefined)
    await deleteFromTurns(flowId, conversationId, new Set(inTurns.map(({ key }) => key)));
}

/** From every turn that set them, so that regenerating or cancelling a later one does not bring them back. */
async function deleteFromTurns(flowId: string, conversationId: string, keys: Set<string>): Promise<void> {
  const sets = ({ state = {}, replaced = [] }: TurnRecord): boolean =>
    Object.keys(state).some((key) => keys.has(key)) || replaced.some(sets);
  const cleared = (turn: TurnRecord): TurnRecord => ({
    ...turn,
    state: Object.fromEntries(Object.entries(turn.state ?? {}).filter(([key]) => !keys.has(key))),
    replaced: turn.replaced?.map(cleared),
  });
  const setters = (await listTurns(flowId, conversationId)).filter(sets);
  for (const { id } of setters) await turns.update(id, (turn) => turn && cleared(turn));
  await transcriptOf(flowId, conversationId).reload(setters.map(({ id }) => id));
}
