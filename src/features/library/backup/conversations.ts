import { conversationOf, type ConversationRecord, type TurnRecord } from '../../../storage/conversations.ts';
import type { Keyed, Stored } from '../../../storage/transaction.ts';
import { t } from './messages.ts';

/** The conversations with a turn in `ids` that `others` lacks. */
function withOwnTurns(ids: Set<string>, others: Set<string>): Set<string | undefined> {
  return new Set([...ids].filter((id) => !others.has(id)).map(conversationOf));
}

/**
 * A backup's conversations and turns, with those that continued differently in this browser turned into copies. Adding their turns to
 * the local ones would make a history that never took place. One state always gets one id, and so is added once.
 */
export function withCopiesOfDiverged(records: Stored<Keyed>[], present: Set<string>): Stored<Keyed>[] {
  const ids = new Set(records.map(({ id }) => id));
  const [theirs, ours] = [withOwnTurns(ids, present), withOwnTurns(present, ids)];
  const copies = new Map(
    (records as Stored<ConversationRecord>[])
      .filter(({ id }) => theirs.has(id) && ours.has(id))
      .map((record) => [
        record.id,
        { ...record, id: `${record.id}-${record.updatedAt}`, title: t('copyName', { name: record.title }) },
      ]),
  );
  function moved<Turn extends Keyed & Pick<TurnRecord, 'replaced'>>(turn: Turn, from: string): Turn {
    const replaced = turn.replaced?.map((earlier) => moved(earlier, from));
    const id = (copies.get(from)?.id ?? from) + turn.id.slice(from.length);
    return { ...turn, id, ...(replaced && { replaced }) };
  }
  return records.map((record) => {
    const owner = conversationOf(record.id);
    return owner === undefined ? (copies.get(record.id) ?? record) : moved(record, owner);
  });
}
