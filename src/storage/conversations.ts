import type { Turn } from '../core/agent/conversation.ts';
import type { Usage } from '../core/agent/message.ts';
import type { RunResult } from '../core/engine/run.ts';
import type { Trace } from '../core/engine/trace.ts';
import type { Failure } from '../core/failure.ts';
import type { Json, JsonObject } from '../core/json.ts';
import type { Source } from '../runtime/runs/sources.ts';
import { putNext, Table } from './table.ts';
import { read, write, type Transaction } from './transaction.ts';

/*
 * A conversation and each of its turns are records of their own, all owned by the flow. So a turn costs one small
 * write however long the conversation is, and two tabs never write the same record.
 */
export interface ConversationRecord {
  id: string;
  ownerId: string;
  title: string;
  updatedAt: number;
}

export interface AnsweredQuestion {
  question: string;
  answer: Json;
}

export interface TurnRecord extends Pick<Turn, 'message' | 'files' | 'memory' | 'state' | 'handoffs'> {
  /** The conversation's id, a slash, and an id of its own. */
  id: string;
  ownerId: string;
  /** When it was sent, which orders the turns. */
  at: number;
  inputs: JsonObject;
  runId: string;
  status: RunResult['status'] | 'running' | 'interrupted';
  /** Only of a turn that succeeded. */
  output?: JsonObject;
  error?: Failure;
  durationMs?: number;
  usage?: Usage | null;
  demo?: Trace['demo'];
  sources?: Source[];
  /** The questions that its run asked, with the answers. */
  exchanges?: AnsweredQuestion[];
  /** While it waits: the answered turns that it does over, which come back unless it succeeds. */
  replaced?: TurnRecord[];
}

export const conversations = new Table<ConversationRecord>('conversations');
export const turns = new Table<TurnRecord>('conversations');

/** The conversation that a turn's id belongs to. Undefined for a conversation's own id. */
export function conversationOf(id: string): string | undefined {
  return id.includes('/') ? id.slice(0, id.indexOf('/')) : undefined;
}

async function idsIn(transaction: Transaction, flowId: string, conversationId: string | undefined): Promise<string[]> {
  return (await transaction(turns).ids(flowId)).filter((id) => conversationOf(id) === conversationId);
}

function recordsIn<T extends ConversationRecord | TurnRecord>(
  table: Table<T>,
  flowId: string,
  conversationId?: string,
): Promise<T[]> {
  return read([table.name], async (transaction) => {
    const ids = await idsIn(transaction, flowId, conversationId);
    return (await Promise.all(ids.map(transaction<T>(table).get))) as T[];
  });
}

/** The latest first. */
export async function listConversations(flowId: string): Promise<ConversationRecord[]> {
  return (await recordsIn(conversations, flowId)).sort((a, b) => b.updatedAt - a.updatedAt);
}

export async function listTurns(flowId: string, conversationId: string): Promise<TurnRecord[]> {
  return (await recordsIn(turns, flowId, conversationId)).sort((a, b) => a.at - b.at);
}

const titleLength = 60;

/** Adds a turn in place of those it does over. A conversation's first turn creates it, and gives it its title. */
export function addTurn(turn: TurnRecord, replacedIds: readonly string[] = []): Promise<void> {
  return write(
    [turns.name],
    async (transaction) => {
      const id = conversationOf(turn.id)!;
      const current = await transaction(conversations).get(id);
      const letters = Array.from((turn.message.trim() || (turn.files?.[0]?.name ?? '')).slice(0, 2 * titleLength));
      const title = current?.title ?? letters.slice(0, titleLength).join('');
      await putNext(transaction(conversations), { id, ownerId: turn.ownerId, title, updatedAt: turn.at }, current);
      await Promise.all(replacedIds.map(transaction(turns).delete));
      await putNext(transaction(turns), turn);
    },
    { makeRoom: true },
  );
}

/** Puts turns in the place of one, unless its conversation has been deleted. */
export function replaceTurn(id: string, next: readonly TurnRecord[]): Promise<void> {
  return write(
    [turns.name],
    async (transaction) => {
      const store = transaction(turns);
      const current = await store.get(id);
      if (!current) return;
      await store.delete(id);
      await Promise.all(next.map((turn) => putNext(store, turn, current)));
    },
    { makeRoom: true },
  );
}

export function deleteConversation(flowId: string, id: string): Promise<void> {
  return write([turns.name], async (transaction) => {
    await Promise.all([id, ...(await idsIn(transaction, flowId, id))].map(transaction(turns).delete));
  });
}
