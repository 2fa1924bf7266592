import pLimit from 'p-limit';
import { declined, type Approval, type EffectContext, type Host } from '../../core/engine/host.ts';
import { toWaiting } from '../../core/engine/waiting.ts';
import { fatalError } from '../../core/failure.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { objectOf, type Json } from '../../core/json.ts';
import { errors } from '../../workspace/waiting/errors.ts';
import { openOverlay } from '../editor/index.ts';

/** Asks in a dialog, one thing at a time. It is for what cannot wait: a tool's trial, a live test, an MCP call that is open. */
export function askingNow(file: FlowFile): Pick<Host, 'ask' | 'approve'> {
  const inTurn = pLimit(1);
  /** By span, so that an answer which is refused is still there to be corrected. */
  const given = new Map<string, Json>();
  async function ask(effect: 'ask' | 'approve', request: unknown, context: EffectContext): Promise<Json> {
    context.signal.throwIfAborted();
    const waiting = toWaiting(effect, request, context.span, context.parameters);
    const refused = waiting.type === 'question' && waiting.problem ? given.get(context.span) : undefined;
    const typed = refused === undefined ? undefined : { values: objectOf(refused), reason: '' };
    const props = { flowName: file.flows[0].name, waiting, typed, context };
    const answer = await openOverlay(async () => (await import('./waiting-dialog.tsx')).AskNowDialog, props);
    context.signal.throwIfAborted();
    if (answer === undefined && waiting.type === 'question' && waiting.from) return declined;
    if (answer === undefined) throw fatalError(errors.closed());
    given.set(context.span, answer);
    return answer;
  }
  return {
    ask: (request, context) => inTurn(ask, 'ask', request, context),
    approve: (request, context) => inTurn(ask, 'approve', request, context) as Promise<Approval>,
  };
}
