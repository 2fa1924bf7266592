import type { Failure } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import { isSecretName } from '../secrets/guess.ts';

/** OpenAI's Chat Completions and Responses, and Anthropic's Messages. */
export type ModelApi = 'chat' | 'responses' | 'messages';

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
  /** Unset, it is chosen by the end of `baseURL`, or by preset and model. */
  api?: ModelApi;
  /** Requests in flight at once. */
  maxRequests?: number;
  /** Further tries after throttling, a server error or a broken stream. */
  maxRetries?: number;
  /** How long the server may send nothing at all. */
  idleTimeoutMs?: number;
  /** Sent with every request, such as `anthropic-workspace-id`. */
  headers?: Record<string, string>;
  /** Extra fields for every request, such as `top_p` or OpenRouter's `provider`. A node's own settings win. */
  body?: JsonObject;
  /** Makes its requests. The page sets it, to take the local relay. */
  send?: (url: URL, init: RequestInit) => Promise<Response>;
};

export const connectionDefaults = { maxRetries: 3, idleTimeoutMs: 120_000 } as const;

/** Fields that carry the conversation, or decide the form of the reply that is read. */
const reservedFields = ['model', 'messages', 'input', 'instructions', 'tools', 'stream', 'n', 'encoding_format'];

/** The first field that a connection's `body` may not set. */
export function reservedFieldIn(body: JsonObject): string | undefined {
  return reservedFields.find((field) => Object.hasOwn(body, field));
}

/** What people type for a server that needs no key. These are ordinary words, as in "ollama pull". */
const dummyKey = /^(|ollama|lm-?studio|vllm|llama|local|test|none|empty|dummy|not-needed|anything|placeholder)$/i;

/** A connection's key, and the keys among its headers. */
export function keysOf({ apiKey = '', headers = {} }: Pick<Connection, 'apiKey' | 'headers'>): string[] {
  const inHeaders = Object.entries(headers).flatMap(([name, value]) => (isSecretName(name) ? value : []));
  return [apiKey, ...inHeaders].map((key) => key.trim().replace(/^Bearer /i, '')).filter((key) => !dummyKey.test(key));
}

const connectionFault =
  /^model\.(badURL|badHeader|badBody|reservedField|noModel|wrongKey|missingKey|noCredit|unknownModel|missingV1|notAnAPI|redirected|noChat|noTools|needsResponses|tooManyTools|noEmbeddings|unreachable|blocked|insecure|localDown|localBlocked)$/;

/** Whether a failure, or one of its causes, lies in a connection or its model, so that other inputs would meet it too. */
export function failsEveryRequest({ code, values: { cause } }: Failure): boolean {
  return connectionFault.test(code) || (typeof cause === 'object' && failsEveryRequest(cause));
}
