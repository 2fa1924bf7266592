import { declined, type Effect } from '../../core/engine/host.ts';
import { waitForPerson } from '../../core/engine/waiting.ts';
import { errors } from './errors.ts';

// What becomes of a question when no person is at hand.

/** Tells an MCP server no, and the trace why. */
export const declineUnasked: Effect<'ask'> = async ({ from = '', question }, { report }) => {
  report({ type: 'warning', warning: errors.nobodyToAsk({ from, question }) });
  return declined;
};

/** The run waits, unless the question cannot outlast an open call. */
export const waitForAnswer: Effect<'ask'> = (question, context) =>
  (question.now ? declineUnasked : waitForPerson)(question, context);
