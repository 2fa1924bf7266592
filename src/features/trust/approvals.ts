import { create } from 'zustand';
import type { Approval, ApprovalRequest, EffectContext } from '../../core/engine/host.ts';
import { openOverlay } from '../editor/index.ts';
// Not loaded on demand: if that failed, a run would wait for an answer that nobody was asked for.
import { Approvals } from './approval-dialog.tsx';

export interface Question {
  request: ApprovalRequest;
  flowName: string;
  preview: EffectContext['preview'];
}

export type Waiting = Question & { id: number; answer: (approval: Approval) => void };

/** The calls that wait for a person, oldest first. */
const useApprovals = create<Waiting[]>(() => []);
let asked = 0;
let shown = false;

export function askApproval(question: Question, signal: AbortSignal): Promise<Approval> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const id = ++asked;
    const leave = (): void => {
      signal.removeEventListener('abort', onAbort);
      useApprovals.setState((queue) => queue.filter((waiting) => waiting.id !== id), true);
    };
    const onAbort = (): void => (leave(), reject(signal.reason));
    const answer = (approval: Approval): void => (leave(), resolve(approval));
    signal.addEventListener('abort', onAbort);
    useApprovals.setState((queue) => [...queue, { ...question, id, answer }], true);
    // It stays mounted from now on, and shows whatever waits.
    if (!shown) void openOverlay(async () => Approvals, { waiting: useApprovals });
    shown = true;
  });
}
