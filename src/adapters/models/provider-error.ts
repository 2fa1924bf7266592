import { APIError } from 'openai/core/error';
import { isObject, toText, type Json, objectOf, textOf } from '../../core/json.ts';

/** An error from any provider's body: OpenAI's `{error}`, Gemini's list of one, Mistral's flat object, or plain text. */
export function providerError(body: unknown, status?: number, headers?: Headers): APIError {
  const outer = (Array.isArray(body) ? body[0] : body) as Json | undefined;
  const inner = objectOf(outer).error ?? outer;
  const fields = objectOf(inner);
  const said = toText(fields.message ?? fields.detail ?? (isObject(inner) ? fields : inner));
  // OpenRouter says only "Provider returned error", and keeps the cause here.
  const message = `${said} ${textOf(objectOf(fields.metadata).raw)}`.trim();
  const ownStatus = [fields.status_code, fields.code].map(Number).find((code) => code >= 400 && code < 600);
  return new APIError(status ?? ownStatus, { ...fields, message }, undefined, headers);
}

export function messageOf(error: APIError): string {
  return textOf(objectOf(error.error).message);
}

/** Everything in an error that may name its cause. */
export function cluesOf(error: APIError): string {
  return [messageOf(error), error.code, error.type, error.param].join(' ');
}

/** An answer that went wrong without the server saying so. */
export class BadAnswer extends Error {
  constructor(
    readonly kind: 'broken' | 'silent' | 'filtered' | 'foreign' | 'lostCall' | 'unfinished' | 'empty',
    body = '',
  ) {
    super(body);
  }
}
