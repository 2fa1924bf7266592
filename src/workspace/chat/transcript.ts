import { afterInterruption } from '../../core/agent/conversation.ts';
import { createStore } from 'zustand/vanilla';
import { conversationOf, listTurns, replaceTurn, turns, type TurnRecord } from '../../storage/conversations.ts';
import { waitingRuns, type WaitingRecord } from '../../storage/waiting.ts';
import { attempt, reportError } from '../notices.ts';
import { holding } from '../runs/locks.ts';

interface State {
  /** Unset until loaded. */
  turns: readonly TurnRecord[] | undefined;
  /** A message of this tab is on its way or being answered. */
  sending: boolean;
}

/** A turn's tab holds this lock while it runs. */
export function holdingTurn<T>(turnId: string, work: () => Promise<T>): Promise<T> {
  return holding(`tabloom-turn-${turnId}`, work);
}

/** A conversation's turns as this tab knows them. They change here first, so that a failed write loses nothing. */
export class Transcript {
  readonly flowId: string;
  readonly id: string;
  readonly store = createStore<State>(() => ({ turns: undefined, sending: false }));
  readonly loaded: Promise<void>;

  constructor(flowId: string, id: string) {
    this.flowId = flowId;
    this.id = id;
    this.loaded = listTurns(flowId, id).then((stored) => this.receive(stored), reportError);
  }

  get turns(): readonly TurnRecord[] {
    return this.store.getState().turns ?? [];
  }

  change(added: readonly TurnRecord[], removedIds: readonly string[] = []): void {
    const gone = new Set([...removedIds, ...added.map(({ id }) => id)]);
    this.store.setState({
      turns: [...this.turns.filter(({ id }) => !gone.has(id)), ...added].sort((a, b) => a.at - b.at),
    });
  }

  async reload(ids: string[]): Promise<void> {
    const found = await Promise.all(ids.map((id) => turns.get(id)));
    this.receive(
      found.filter((turn) => turn !== undefined),
      ids,
    );
  }

  /** Changes a stored turn. If a turn that waited comes to nothing, those that it was to replace come back. */
  async update(turn: TurnRecord): Promise<void> {
    const { replaced, ...alone } = turn;
    const standing = isOpen(turn.status) ? [turn] : replaced && turn.status !== 'succeeded' ? replaced : [alone];
    this.change(standing, [turn.id]);
    await replaceTurn(turn.id, standing);
  }

  private receive(stored: TurnRecord[], removedIds?: string[]): void {
    this.change(stored, removedIds);
    for (const { id, status } of stored) if (isOpen(status)) attempt(() => this.markIfInterrupted(id));
  }

  /** Waits for the turn's lock. Once that is free, a turn that has neither ended nor a waiting run was cut off. */
  private markIfInterrupted(id: string): Promise<void> {
    return holdingTurn(id, async () => {
      const turn = await turns.get(id);
      if (!turn || !isOpen(turn.status)) return;
      if (!(await waitingRuns.get(turn.runId)))
        await this.update({ ...turn, status: 'interrupted', memory: afterInterruption(turn.memory) });
      else if (turn.status !== 'waiting') await this.update({ ...turn, status: 'waiting' });
    });
  }
}

function isOpen(status: TurnRecord['status']): boolean {
  return status === 'running' || status === 'waiting';
}

const transcripts = new Map<string, Transcript>();

export function transcriptOf(flowId: string, id: string): Transcript {
  const transcript = transcripts.get(id) ?? new Transcript(flowId, id);
  transcripts.set(id, transcript);
  return transcript;
}

turns.watch(({ ids, remote }) => {
  if (!remote) return;
  for (const transcript of transcripts.values()) {
    const changed = ids.filter((id) => conversationOf(id) === transcript.id);
    if (changed.length > 0) attempt(() => transcript.reload(changed));
  }
});

/** No message can be sent while the conversation loads, while any tab answers in it, or while a turn waits. */
export function isBusy(state: State): boolean {
  return state.sending || (state.turns?.some(({ status }) => isOpen(status)) ?? true);
}

/** The turn that a waiting run is to answer. A fork of a turn has its conversation, but may be no turn of it. */
export async function turnOf({
  id,
  flow,
  conversationId,
}: WaitingRecord): Promise<{ transcript: Transcript; turn: TurnRecord } | undefined> {
  if (conversationId === undefined) return undefined;
  const transcript = transcriptOf(flow.id, conversationId);
  await transcript.loaded;
  const turn = transcript.turns.find(({ runId }) => runId === id);
  return turn && { transcript, turn };
}
