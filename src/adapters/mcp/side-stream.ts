import { isJSONRPCRequest, type StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { tryParseJson } from '../../core/json.ts';

/** Some servers send no headers until they have an event, so a call waits for the stream no longer than this. */
const patienceMs = 300;

/**
 * Before 2026-07-28, a server may ask its question on a stream of its own instead of the call's, and loses it if that
 * is closed. It is open only while calls are, as it would otherwise hold a connection and the process for good.
 */
export class SideStream {
  #users = 0;
  #isRefused = false;
  #current: { stop: AbortController; opened: Promise<unknown> } | undefined;

  constructor(
    private readonly transport: StreamableHTTPClientTransport,
    private readonly get: (init: RequestInit) => Promise<Response>,
  ) {}

  async during<T>(work: () => Promise<T>): Promise<T> {
    if (this.#isRefused || !this.transport.sessionId) return work();
    this.#users++;
    try {
      await (this.#current ??= this.#open()).opened;
      return await work();
    } finally {
      if (--this.#users === 0) {
        this.#current?.stop.abort();
        this.#current = undefined;
      }
    }
  }

  #open(): { stop: AbortController; opened: Promise<unknown> } {
    const stop = new AbortController();
    const { sessionId = '', protocolVersion = '' } = this.transport;
    const headers = {
      accept: 'text/event-stream',
      'mcp-session-id': sessionId,
      'mcp-protocol-version': protocolVersion,
    };
    const response = this.get({ method: 'GET', headers, signal: stop.signal });
    // The stream is optional: a real fault shows in the call.
    response.then((given) => this.#read(given)).catch(() => undefined);
    const opened = new Promise((resolve) => {
      const timer = setTimeout(resolve, patienceMs);
      void Promise.allSettled([response]).then(() => resolve(clearTimeout(timer)));
    });
    return { stop, opened };
  }

  async #read({ ok, status, body }: Response): Promise<void> {
    this.#isRefused = status === 405;
    if (!ok || !body) return body?.cancel();
    const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    for (let event = await events.read(); !event.done; event = await events.read()) {
      const message: unknown = tryParseJson(event.value.data);
      if (isJSONRPCRequest(message)) this.transport.onmessage?.(message);
    }
  }
}
