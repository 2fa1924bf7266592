import type { Failure } from '../../core/failure.ts';

export type ModelApi = 'chat' | 'responses';

/** Where a model lives and how to reach it. Stored apart from flows, which know it only by name. */
export type Connection = {
  name: string;
  baseURL: string;
  /** Unset or empty for a server that needs none. */
  apiKey?: string;
  /** Used by nodes that name no model of their own. */
  model?: string;
  /** A preset's id. Unset, it is recognised from `baseURL`. */
  preset?: string;
  /** Unset, it is chosen by preset and model. */
  api?: ModelApi;
  /** Requests in flight at once. */
  maxRequests?: number;
  /** Further tries after throttling, a server error or a broken stream. */
  maxRetries?: number;
  /** How long the server may send nothing at all. */
  idleTimeoutMs?: number;
  /** Sent with every request, such as `anthropic-workspace-id`. */
  headers?: Record<string, string>;
};

export const connectionDefaults = { maxRetries: 3, idleTimeoutMs: 120_000 } as const;

const connectionFault =
  /^model\.(badURL|badHeader|noModel|wrongKey|missingKey|noCredit|unknownModel|missingV1|notAnAPI|redirected|noChat|noTools|needsResponses|tooManyTools|noEmbeddings|unreachable|blocked|insecure|localDown|localBlocked)$/;

/** Whether a failure, or one of its causes, lies in a connection or its model, so that other inputs would meet it too. */
export function failsEveryRequest({ code, values: { cause } }: Failure): boolean {
  return connectionFault.test(code) || (typeof cause === 'object' && failsEveryRequest(cause));
}
