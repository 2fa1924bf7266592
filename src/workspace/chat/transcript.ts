import { createStore } from 'zustand/vanilla';
import { conversationOf, listTurns, turns, type TurnRecord } from '../../storage/conversations.ts';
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

  private receive(stored: TurnRecord[], removedIds?: string[]): void {
    this.change(stored, removedIds);
    for (const { id, status } of stored) if (status === 'running') attempt(() => this.markIfInterrupted(id));
  }

  /** Waits for the turn's lock. A turn that is still running once the lock is free was cut off by its tab closing. */
  private async markIfInterrupted(id: string): Promise<void> {
    const turn = await holdingTurn(id, () =>
      turns.update(id, (current) =>
        current?.status === 'running' ? { ...current, status: 'interrupted' } : undefined,
      ),
    );
    if (turn) this.change([turn]);
  }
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

/** No message can be sent while the conversation loads, or while any tab answers in it. */
export function isBusy(state: State): boolean {
  return state.sending || (state.turns?.some(({ status }) => status === 'running') ?? true);
}
