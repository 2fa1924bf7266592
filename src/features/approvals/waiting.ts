import { create } from 'zustand';
import type { Approval, ApprovalRequest, EffectContext } from '../../core/engine/host.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';

/** A call that waits for a person. */
export interface Waiting extends Pick<EffectContext, 'parameters' | 'preview'> {
  id: number;
  /** Each run has a bundle of its own, so this also tells which run waits. */
  file: FlowFile;
  request: ApprovalRequest;
  answer: (approval: Approval) => void;
  /** The form as it stands. It is kept here because the form moves between the chat and a dialog. */
  values: JsonObject;
  reason: string;
  /** It has been on screen, so it need not open a dialog by itself. */
  seen?: boolean;
}

interface State {
  /** Oldest first. */
  queue: readonly Waiting[];
  /** The runs whose turn is on screen in the chat, which asks for them. */
  inChat: readonly FlowFile[];
}

export const useWaiting = create<State>(() => ({ queue: [], inChat: [] }));
let asked = 0;

export function waitForAnswer(file: FlowFile, request: ApprovalRequest, context: EffectContext): Promise<Approval> {
  const { signal, parameters, preview } = context;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const id = ++asked;
    const leave = (): void => {
      signal.removeEventListener('abort', onAbort);
      useWaiting.setState(({ queue }) => ({ queue: queue.filter((waiting) => waiting.id !== id) }));
    };
    const onAbort = (): void => (leave(), reject(signal.reason));
    const answer = (approval: Approval): void => (leave(), resolve(approval));
    signal.addEventListener('abort', onAbort);
    const waiting = { id, file, request, parameters, preview, answer, values: request.arguments, reason: '' };
    useWaiting.setState(({ queue }) => ({ queue: [...queue, waiting] }));
  });
}

export function updateWaiting(id: number, change: Partial<Pick<Waiting, 'values' | 'reason' | 'seen'>>): void {
  useWaiting.setState(({ queue }) => ({
    queue: queue.map((each) => (each.id === id ? { ...each, ...change } : each)),
  }));
}
