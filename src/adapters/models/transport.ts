import type { Dispatcher } from 'undici';
import type { Connection } from './connection.ts';

export type Outgoing = { method: string; headers: Record<string, string>; body?: string; signal: AbortSignal };

/** A response, with its headers by lower-case name. Its body throws if the connection breaks or the request is aborted. */
export type Incoming = { status: number; headers: Record<string, string>; body: AsyncIterable<Uint8Array> };

/** Where Node's `fetch` finds its connections. `setGlobalDispatcher` and Node's proxy settings put a proxy here. */
const globalDispatcher = Symbol.for('undici.globalDispatcher.1');

/** `fetch` has rules of its own for these. */
const specialHeaders = ['host', 'content-length', 'accept-encoding'];

/**
 * Sends a request and follows no redirect. Node's `fetch` spends most of its time on web streams, so in Node the request
 * goes straight to the dispatcher beneath it. A `fetch` that a program has replaced or wrapped is always used.
 */
export async function transmit(url: string, request: Outgoing, through?: Connection['send']): Promise<Incoming> {
  const dispatcher = (globalThis as { [globalDispatcher]?: Dispatcher })[globalDispatcher];
  if (dispatcher && !through && isNodesOwn(fetch) && !specialHeaders.some((name) => name in request.headers))
    return dispatch(dispatcher, new URL(url), request);
  // Not `redirect: 'error'`, with which Node 20 can lose the abort to garbage collection and a stalled stream never ends.
  const init = { ...request, redirect: 'manual' } as const;
  return incomingOf(await (through ? through(new URL(url), init) : fetch(url, init)));
}

/** Told by its source, as it may have been replaced before this module loaded. One that is not recognised is only slower. */
function isNodesOwn(send: typeof fetch): boolean {
  return Function.prototype.toString.call(send).includes("require('internal/deps/undici/undici')");
}

export function incomingOf({ status, headers, body }: Response): Incoming {
  // Safari cannot iterate a stream.
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const reader = body?.getReader();
    for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) yield read.value;
  }
  return { status, headers: Object.fromEntries(headers), body: chunks() };
}

function dispatch(dispatcher: Dispatcher, url: URL, { method, headers, body, signal }: Outgoing): Promise<Incoming> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const arrived: Buffer[] = [];
    let ending: { error?: Error } | undefined;
    let wake: (() => void) | undefined;
    let hangUp: ((reason: Error) => void) | undefined;

    function end(error?: Error): void {
      signal.removeEventListener('abort', abort);
      ending ??= { error };
      if (error) reject(error);
      wake?.();
    }
    function abort(): void {
      arrived.length = 0;
      end(signal.reason as Error);
      hangUp?.(signal.reason as Error);
    }
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for (;;) {
        if (arrived.length > 0) yield Buffer.concat(arrived.splice(0));
        else if (ending?.error) throw ending.error;
        else if (ending) return;
        else await new Promise<void>((resume) => (wake = resume));
      }
    }

    signal.addEventListener('abort', abort);
    const all = { 'user-agent': 'node', 'accept-encoding': 'gzip, br', ...headers };
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers: all, body },
      {
        onConnect(cancel) {
          hangUp = cancel;
          if (signal.aborted) abort();
        },
        onHeaders(status, raw) {
          if (status < 200) return true;
          const given = headersOf(raw);
          resolve({ status, headers: given, body: decoded(chunks(), given['content-encoding']) });
          return true;
        },
        onData(chunk) {
          arrived.push(chunk);
          wake?.();
          return true;
        },
        onComplete: () => end(),
        onError: end,
      },
    );
  });
}

/** Takes names and values in turn. */
function headersOf(raw: Buffer[]): Incoming['headers'] {
  const headers = Object.create(null) as Incoming['headers'];
  for (let at = 0; at < raw.length; at += 2) {
    const [name, value] = [String(raw[at]).toLowerCase(), raw[at + 1]?.toString('latin1') ?? ''];
    headers[name] = name in headers ? `${headers[name]}, ${value}` : value;
  }
  return headers;
}

/** Node's modules are not imported, because the page has this file too. */
function decoded(body: Incoming['body'], encodings: string | undefined): Incoming['body'] {
  if (!encodings) return body;
  const { pipeline } = process.getBuiltinModule('node:stream');
  const { createBrotliDecompress, createUnzip, constants } = process.getBuiltinModule('node:zlib');
  // As `fetch` does, these give what there is of a stream that ends early. Its reader knows whether that is all.
  return (encodings.toLowerCase().match(/gzip|deflate|br/g) ?? []).reduceRight((source, encoding) => {
    const decoder =
      encoding === 'br'
        ? createBrotliDecompress({ finishFlush: constants.BROTLI_OPERATION_FLUSH })
        : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
    // An error reaches whoever reads the decoder.
    return pipeline(source, decoder, () => {});
  }, body);
}
