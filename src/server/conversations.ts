import { afterInterruption, type Conversation, type Turn } from '../core/agent/conversation.ts';
import { titleOf } from '../runtime/app.ts';
import type { ConversationSummary, ServedTurn } from '../runtime/app/wire.ts';
import { exchangesOf, isOpen, keyOf, type Archive, type RunRecord } from './archive.ts';
import { errors } from './errors.ts';
import { Refusal } from './refusal.ts';

type KeptTurn = Turn &
  Pick<ServedTurn, 'runId' | 'status' | 'draft' | 'sources' | 'exchanges'> &
  Pick<RunRecord, 'sent'>;
export type KeptConversation = Omit<Conversation, 'turns'> & { turns: KeptTurn[] };

const mostListed = 50;

/** A visitor's conversations are under keys that hold the visitor's id, so that nobody else can name them. */
export class Conversations {
  constructor(private readonly archive: Archive) {}

  /** A last turn whose process did not live to end it is read from its run. */
  async read(visitor: string | undefined, id: string): Promise<KeptConversation | undefined> {
    const conversation = await this.stored(visitor, id);
    const last = conversation?.turns.at(-1);
    if (!conversation || !last || !isOpen(last)) return conversation;
    const run = await this.archive.read(last.runId);
    if (run && isOpen(run)) last.status = run.status;
    else {
      // The turn is stored before its run ends, so it is there by now unless it never will be.
      const again = await this.stored(visitor, id);
      if (!again?.turns.some((turn) => turn.runId === last.runId && isOpen(turn))) return again;
      Object.assign(last, { status: run?.status ?? 'interrupted', memory: afterInterruption(last.memory) });
    }
    return conversation;
  }

  /** Makes the run the next turn, or refuses: one turn runs at a time, whichever processes the messages come to. */
  async claimTurn(visitor: string | undefined, { id, turns }: KeptConversation, runId: string): Promise<void> {
    const last = turns.at(-1);
    if (last && isOpen(last)) throw new Refusal(409, errors.conversationBusy({ runId: last.runId }));
    for (let before = last?.runId; ;) {
      const rival = await this.archive.claims.claim(keyOf('turn', visitor, id, before), runId);
      if (rival === undefined) return;
      // The claim of a run that left no turn, or whose conversation is gone, passes on to the next.
      const run = await this.archive.read(rival);
      const isTurn = (await this.stored(visitor, id))?.turns.some((turn) => turn.runId === rival);
      if (isTurn || (run && isOpen(run))) throw new Refusal(409, errors.conversationBusy({ runId: rival }));
      before = rival;
    }
  }

  /** Stores a conversation with the run's turn, as begun, after the earlier ones. */
  async begin(record: RunRecord, earlier: KeptConversation, turn: Pick<Turn, 'message' | 'files'>): Promise<void> {
    const { runId, status, sent, visitor, userId } = record;
    const turns = [...earlier.turns, { ...turn, answer: null, memory: {}, runId, status, sent }];
    await this.write(visitor, { ...earlier, userId, turns });
  }

  /** Stores what became of a run's turn. A conversation that was deleted meanwhile stays so. */
  async settle(record: RunRecord, turn: Partial<Turn> = {}): Promise<void> {
    const { runId, status, draft, sources, sent, visitor, conversationId, userId } = record;
    const conversation = conversationId !== null && (await this.stored(visitor, conversationId));
    if (!conversation) return;
    const { id } = conversation;
    const turns = conversation.turns.map((kept) =>
      kept.runId === runId ? { ...kept, ...turn, status, draft, sources, sent, exchanges: exchangesOf(record) } : kept,
    );
    await this.write(visitor, { ...conversation, turns });
    const title = titleOf(turns[0] ?? {});
    if (userId !== undefined) await this.relist(visitor, userId, id, { id, title, updatedAt: Date.now() });
  }

  async list(visitor: string | undefined, userId: string): Promise<ConversationSummary[]> {
    const text = await this.archive.conversations.get(keyOf('list', visitor, userId));
    return JSON.parse(text ?? '[]') as ConversationSummary[];
  }

  async delete(visitor: string | undefined, { id, userId }: KeptConversation): Promise<void> {
    await this.archive.conversations.delete(keyOf(visitor, id));
    if (userId !== undefined) await this.relist(visitor, userId, id);
  }

  private async relist(
    visitor: string | undefined,
    userId: string,
    id: string,
    latest?: ConversationSummary,
  ): Promise<void> {
    const others = (await this.list(visitor, userId)).filter((each) => each.id !== id);
    const listed = [...(latest ? [latest] : []), ...others].slice(0, mostListed);
    await this.archive.conversations.set(keyOf('list', visitor, userId), JSON.stringify(listed));
  }

  private async stored(visitor: string | undefined, id: string): Promise<KeptConversation | undefined> {
    const text = await this.archive.conversations.get(keyOf(visitor, id));
    return text === undefined ? undefined : (JSON.parse(text) as KeptConversation);
  }

  private write(visitor: string | undefined, conversation: KeptConversation): Promise<unknown> {
    return this.archive.conversations.set(keyOf(visitor, conversation.id), JSON.stringify(conversation));
  }
}
