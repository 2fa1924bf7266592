import { createParser } from 'eventsource-parser';
import pLimit, { type LimitFunction } from 'p-limit';
import { cached } from '../../core/cached.ts';
import type { ModelReply, ModelRequest, Progress } from '../../core/engine/host.ts';
import { isObject, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import type { ReplyContext } from './accumulator.ts';
import type { Adjustment } from './adjustments.ts';
import type { Endpoint } from './endpoint.ts';
import type { Turn } from './history.ts';
import type { Dialect } from './presets.ts';
import { BadAnswer, providerError } from './provider-error.ts';
import type { Incoming } from './transport.ts';

/** Takes an answer's events as they arrive. A plain JSON answer is one event. */
export interface Listener {
  add(events: JsonObject[], whole?: boolean): void;
  /** Whether an event has said that no more will follow, in an API that has no `[DONE]`. */
  readonly ended?: boolean;
}

/** How an answer ended: with its end marker, by a clean close without one, or as one JSON body. */
export type Ending = 'marked' | 'closed' | 'whole';

/** Resolves to a response of success, whose body is unread. */
type Send = (endpoint: Endpoint, path: string, body: string | undefined, signal: AbortSignal) => Promise<Incoming>;

export type Exchange = { path: string; body?: string; signal: AbortSignal; listener: Listener; send?: Send };

const sendDirectly: Send = (endpoint, path, body, signal) => endpoint.send(endpoint.base + path, body, signal);

/** After the end marker, time for the server to close the response, so that the socket can be used again. */
const graceMs = 50;

/** Makes one request and reads it to its end. However that goes, no timer or open response remains. */
export function exchange(
  endpoint: Endpoint,
  { path, body, signal, listener, send = sendDirectly }: Exchange,
): Promise<Ending> {
  return inTurn(endpoint, signal, async () => {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const unwatch = onAbort(signal, abort);
    let timer = setTimeout(abort, endpoint.idleTimeoutMs);
    let closing = false;
    const allow = (ms: number): void => {
      if (closing) return;
      clearTimeout(timer);
      timer = setTimeout(abort, ms);
    };
    const onBytes = (): void => allow(endpoint.idleTimeoutMs);
    const onMarker = (): void => {
      allow(graceMs);
      closing = true;
    };
    try {
      const response = await send(endpoint, path + endpoint.query, body, controller.signal);
      onBytes();
      const streamed = response.headers['content-type']?.includes('text/event-stream');
      const pieces = textPieces(response, onBytes);
      const ending = await (streamed ? readEvents(pieces, listener, onMarker) : readWhole(pieces, listener));
      signal.throwIfAborted();
      return ending;
    } catch (error) {
      signal.throwIfAborted();
      if (controller.signal.aborted) throw new BadAnswer('silent');
      abort();
      throw error;
    } finally {
      clearTimeout(timer);
      unwatch();
    }
  });
}

async function* textPieces({ body }: Incoming, onBytes: () => void): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  try {
    for await (const chunk of body) {
      onBytes();
      yield decoder.decode(chunk, { stream: true });
    }
  } catch {
    throw new BadAnswer('broken');
  }
}

async function readWhole(pieces: AsyncIterable<string>, listener: Listener): Promise<Ending> {
  let text = '';
  for await (const piece of pieces) text += piece;
  if (/^(data|error):/m.test(text)) return readEvents([text], listener, () => {});
  const body = tryParseJson(text);
  if (body === undefined && /^\s*(\{|$)/.test(text)) throw new BadAnswer('broken');
  if (typeof body !== 'object' || body === null) throw new BadAnswer('foreign', text);
  if (isError(Array.isArray(body) ? body[0] : body)) throw providerError(body);
  listener.add([Array.isArray(body) ? { data: body } : body], true);
  return 'whole';
}

async function readEvents(
  pieces: AsyncIterable<string> | string[],
  listener: Listener,
  onMarker: () => void,
): Promise<Ending> {
  let events: JsonObject[] = [];
  let marked = false;
  const take = (data: string, event?: string): void => {
    if (marked) return;
    if (event === 'error') throw providerError(tryParseJson(data) ?? data);
    const text = data.trimStart();
    if (text.startsWith('[DONE]')) marked = true;
    // Anything else, such as `null` or `ping`, only keeps the connection alive.
    else if (text[0] === '{' || text.startsWith('[{')) events.push(parseEvent(text));
  };
  const parser = createParser({
    onEvent: ({ event, data }) => take(data, event),
    // GPUStack writes a failure on an `error:` line, and some chunks without their `data:`.
    onError: ({ field, value = '', line = '' }) => take(field === 'error' ? value : line, field),
  });
  const feed = (text: string): void => {
    try {
      parser.feed(text);
    } finally {
      listener.add(events);
      events = [];
    }
    marked ||= listener.ended === true;
  };
  try {
    for await (const piece of pieces) {
      if (!marked) feed(piece);
      if (marked) onMarker();
    }
  } catch (error) {
    // A connection that breaks after the marker has lost nothing.
    if (!marked || !(error instanceof BadAnswer && error.kind === 'broken')) throw error;
  }
  // The last event may lack its blank line.
  if (!marked) feed('\n\n');
  return marked ? 'marked' : 'closed';
}

function parseEvent(data: string): JsonObject {
  let event: Json;
  try {
    event = JSON.parse(data) as Json;
  } catch {
    // Skipping it would lose part of the answer.
    throw new BadAnswer('broken');
  }
  if (Array.isArray(event)) event = event[0] ?? null;
  if (isError(event)) throw providerError(event);
  return isObject(event) ? event : {};
}

function isError(event: Json | undefined): boolean {
  return isObject(event) && (Boolean(event.error) || event.type === 'error' || event.object === 'error');
}

export interface ReplyReader extends Listener {
  /** What tells the server's make: the answer's `system_fingerprint`, or on the Responses API its id. */
  readonly fingerprint: string;
  /** How the server said that the answer ended, in its own words. */
  readonly reason: string;
  /** Throws unless the answer is whole. */
  finish(ending: Ending, context: ReplyContext): ModelReply;
}

/** One of the APIs: how to write a request and how to read its answer. */
export interface Protocol {
  path: string;
  /** The connection's `extra` fields replace what Tabloom sends by default, and give way to the node's settings. */
  body(request: ModelRequest & { model: string }, turns: Turn[], dialect: Dialect, extra: JsonObject): JsonObject;
  reader(report: (progress: Progress) => void): ReplyReader;
  /** For an API whose refusals are not those of OpenAI's two. */
  adjustments?: (clues: string) => Adjustment[];
  /** For an API with a client of its own. */
  send?: Send;
}

const queues = new Map<string, LimitFunction>();

/** Runs the request once its connection has room for one more. */
function inTurn<T>(endpoint: Endpoint, signal: AbortSignal, request: () => Promise<T>): Promise<T> {
  const queue = cached(queues, `${endpoint.base} ${endpoint.name}`, () => pLimit(endpoint.maxRequests));
  if (queue.concurrency !== endpoint.maxRequests) queue.concurrency = endpoint.maxRequests;
  return new Promise((resolve, reject) => {
    const unwatch = onAbort(signal, () => reject(signal.reason));
    queue(() => {
      unwatch();
      signal.throwIfAborted();
      return request();
    }).then(resolve, reject);
  });
}

/** Throws if the signal has aborted already. Returns a function that stops watching. */
function onAbort(signal: AbortSignal, react: () => void): () => void {
  signal.throwIfAborted();
  signal.addEventListener('abort', react);
  return () => signal.removeEventListener('abort', react);
}
