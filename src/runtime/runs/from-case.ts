import type { Entry } from '../recording/entry.ts';
import type { GuardOptions } from '../recording/guard.ts';
import { ScratchState } from '../recording/scratch-state.ts';
import type { RunContext, RunRequest } from './request.ts';

/**
 * A run that builds on an evaluation's case keeps the evaluation's promises: its state is a copy that begins empty,
 * and it asks before it sends any change.
 */
export function heldBack(request: RunRequest, context: RunContext): [RunRequest, RunContext] {
  const { way, goOn } = request;
  if (!request.start.isCase || way === 'replay') return [request, context];
  // A write that was reused would never reach the copy.
  const earlier = (request.earlier ?? []).filter(({ effect }) => effect !== 'state');
  const state = new ScratchState([]);
  state.redoWrites(goOn?.entries ?? []);
  const known: Entry[] = [...earlier, ...(goOn?.entries ?? []), ...(goOn?.guarded?.earlier ?? [])];
  // Once a change has really been sent, the warning of a repeat matters more.
  const wasSent = known.some(({ changes, stubbed }) => changes && !stubbed);
  const ask: GuardOptions['ask'] = (question, signal) =>
    context.ask(wasSent ? question : { ...question, reason: 'held' }, signal);
  return [
    { ...request, earlier, incomplete: true },
    { ...context, host: state.around(context.host), ask },
  ];
}
