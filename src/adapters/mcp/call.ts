import type { CallToolResult, Client, RequestOptions } from '@modelcontextprotocol/client';
import type { EffectContext, Effects, FormAnswer } from '../../core/engine/host.ts';
import type { JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';
import { callKey, formOf } from './forms.ts';
import { integersKey } from './integers.ts';
import type { Session } from './session.ts';

/** One try of a request on a session. */
export interface Attempt {
  client: Client;
  options: RequestOptions;
  session: Session;
  /** The server, as a person is told of it. */
  from: string;
  /** Notes that the server has begun the work, and gives it that much time from now. */
  allow: (ms: number) => void;
  fail: (reason: unknown) => void;
  /** Removes the server's credentials from what it says. */
  clean: <T>(value: T) => T;
}

let calls = 0;

/** Sends a call, and attends to its progress and its questions until it ends. Time stands still while a person is asked. */
export async function sendCall(
  { name, arguments: given, integers, resumes, timeoutMs }: Effects['mcpCall']['request'],
  { report, fillIn }: EffectContext,
  { client, options, session, from, allow, fail, clean }: Attempt,
): Promise<CallToolResult> {
  const key = ++calls;
  const open = new Set<AbortSignal>();
  const restartClock = (): void => allow(open.size > 0 ? Infinity : timeoutMs);
  async function answer(params: JsonObject, withdrawn: AbortSignal): Promise<FormAnswer> {
    const close = (): void => {
      if (open.delete(withdrawn)) restartClock();
    };
    open.add(withdrawn);
    restartClock();
    withdrawn.addEventListener('abort', close);
    try {
      return (await fillIn?.(formOf(clean(params), from))) ?? { action: 'decline' };
    } catch (error) {
      fail(error);
      throw error;
    } finally {
      close();
    }
  }
  const missed = (): void => report({ type: 'warning', warning: errors.whoseQuestion({ origin: from }) });
  const call = {
    name,
    arguments: given,
    _meta: { [callKey]: key },
    ...(integers && { [integersKey]: integers }),
    ...(resumes && { inputResponses: resumes.answers, requestState: resumes.state }),
  };
  return session.attend(key, fillIn && { answer, missed }, () =>
    client.callTool(call, {
      ...options,
      allowInputRequired: true,
      onprogress({ progress: done, total, message }) {
        restartClock();
        report({
          type: 'advance',
          advance: clean({ done, ...(total !== undefined && { total }), ...(message && { message }) }),
        });
      },
    }),
  );
}
