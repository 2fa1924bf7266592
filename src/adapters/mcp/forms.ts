import type { ServerForm, Unfinished } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { isObject, toText, type JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';

/** In a call's `_meta`: which call of its session it is, so that a server's question reaches the run that it is for. */
export const callKey = 'tabloom/call';

export function formOf({ mode = 'form', message, requestedSchema }: JsonObject, from: string): ServerForm {
  if (mode !== 'form' || typeof message !== 'string' || !isObject(requestedSchema))
    throw new FlowError(errors.notAForm({ origin: from, what: `elicitation/create, ${toText(mode)}` }));
  return { from, message, schema: requestedSchema };
}

/** Since 2026-07-28 a server asks by ending the call early. It goes on when it is sent the answers with its `state`. */
export function unfinishedOf({ inputRequests, requestState }: JsonObject, from: string): Unfinished {
  const forms = Object.entries(isObject(inputRequests) ? inputRequests : {}).map(([key, request]) => {
    const { method, params } = isObject(request) ? request : ({} as JsonObject);
    if (method !== 'elicitation/create' || !isObject(params))
      throw new FlowError(errors.notAForm({ origin: from, what: toText(method) }));
    return [key, formOf(params, from)] as const;
  });
  return { forms: Object.fromEntries(forms), ...(typeof requestState === 'string' && { state: requestState }) };
}
