import {
  METHOD_NOT_FOUND,
  StreamableHTTPClientTransport,
  isJSONRPCRequest,
  type FetchLike,
} from '@modelcontextprotocol/client';
import type { McpServer } from '../../core/engine/host.ts';
import { toFailure } from '../../core/failure.ts';
import { isObject, tryParseJson, type Json } from '../../core/json.ts';
import { limitedBody, readBody } from '../http/body.ts';
import { errors } from '../http/errors.ts';
import type { Network } from '../http/network.ts';
import { fetchAsUser } from './access.ts';
import { callKey } from './forms.ts';
import { withBareIntegers, withExactCopies, withExactCopy } from './integers.ts';
import { SideStream } from './side-stream.ts';
import { statusOf } from './tools.ts';

const connectionClosed = -32000;

export type Transport = StreamableHTTPClientTransport & {
  /** Lets notices such as a cancellation arrive, then ends the session on the server. */
  endSession: () => Promise<void>;
  /** By the id of a server's question: the call on whose stream it came. */
  askedIn: Map<Json | undefined, unknown>;
  sideStream: SideStream;
};

/** A transport whose requests go the same way as those of HTTP nodes. */
export function createTransport(network: Network, url: URL, { credential, slots, headers: own }: McpServer): Transport {
  const askedIn: Transport['askedIn'] = new Map();
  const request = async (init: RequestInit = {}): Promise<Response> => {
    const headers = new Headers(init.headers);
    const body = typeof init.body === 'string' ? withBareIntegers(init.body) : init.body;
    const response = await fetchAsUser(network, url, {
      ...init,
      body,
      headers: { ...Object.fromEntries(headers), ...own },
      credential,
      slots,
    });
    if (!response.body || response.status === 204) return response;
    const events = response.headers.get('content-type')?.includes('text/event-stream') && limitedBody(response, url);
    const noteQuestion = (data: string): void => {
      const message = data.includes('elicitation') ? tryParseJson(data) : undefined;
      if (!isObject(message) || message.method !== 'elicitation/create' || typeof body !== 'string') return;
      const { params } = JSON.parse(body) as { params?: { _meta?: Record<string, unknown> } };
      askedIn.set(message.id, params?._meta?.[callKey]);
    };
    if (events) return new Response(withExactCopies(events, noteQuestion), response);
    return new Response(withExactCopy(new TextDecoder().decode(await readBody(response, url))), response);
  };
  // The client would keep the optional stream open for good, so it is declined as a server may decline it.
  const fetch: FetchLike = async (_url, init) =>
    init?.method === 'GET' && !new Headers(init.headers).has('last-event-id')
      ? new Response(null, { status: 405 })
      : request(init);
  // `fetchOutbound` decides about redirects.
  const transport = new StreamableHTTPClientTransport(url, { fetch, redirectPolicy: 'follow' });
  const send = transport.send.bind(transport);
  let notices: Promise<unknown> = Promise.resolve();
  transport.send = (message, options) => {
    if (!isJSONRPCRequest(message)) {
      const sent = send(message, options);
      notices = Promise.allSettled([notices, sent]);
      return sent;
    }
    const refuse = (code: number, text: string): void =>
      transport.onmessage?.({ jsonrpc: '2.0', id: message.id, error: { code, message: text } });
    // The client would wait out its timeout for a stream that ended without an answer. It ignores a second answer.
    const onRequestStreamEnd = (): void => {
      options?.onRequestStreamEnd?.();
      refuse(connectionClosed, errors.dropped({ origin: url.origin }).message);
    };
    return send(message, { ...options, onRequestStreamEnd }).catch((error: unknown) => {
      // A newer server names its versions in a 400. Older ones meet this probe with anything from a CORS refusal
      // to a 500, so `initialize` gets its turn, and a real fault shows there.
      if (message.method !== 'server/discover' || statusOf(error) === 400) throw error;
      refuse(METHOD_NOT_FOUND, toFailure(error).message);
    });
  };
  return Object.assign(transport, {
    askedIn,
    sideStream: new SideStream(transport, request),
    endSession: () => notices.then(() => transport.terminateSession()),
  });
}
