import type { Context } from 'hono';
import { isObject, tryParseJson, type JsonObject } from '../core/json.ts';
import { errors } from './errors.ts';
import { Refusal } from './refusal.ts';
import type { Admitted } from './service.ts';

const keepAliveMs = 15_000;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The body as text, which is refused as soon as it is known to be too large. */
export async function readText({ req }: Context, megabytes: number): Promise<string> {
  const most = megabytes * 2 ** 20;
  const tooLarge = (): Refusal => new Refusal(413, errors.tooLarge({ megabytes }));
  const declared = req.header('transfer-encoding') ? NaN : Number(req.header('content-length') ?? NaN);
  if (declared > most) throw tooLarge();
  try {
    if (declared >= 0) return utf8.decode(await req.raw.arrayBuffer());
    const chunks: Uint8Array[] = [];
    const reader = req.raw.body?.getReader();
    for (let size = 0, read; (read = await reader?.read()) && !read.done; chunks.push(read.value))
      if ((size += read.value.length) > most) throw tooLarge();
    return utf8.decode(Buffer.concat(chunks));
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(400, errors.notJson());
  }
}

export function parseBody(text: string): JsonObject {
  const body = text.trim() ? tryParseJson(text) : {};
  if (!isObject(body)) throw new Refusal(400, errors.notJson());
  return body;
}

/** Stops a run when its client leaves, if that run is one to stop. */
export function stopWith(signal: AbortSignal, { stop }: Admitted): void {
  if (!stop) return;
  if (signal.aborted) stop();
  else signal.addEventListener('abort', stop, { once: true });
}

export type Send = (data: string, event?: string) => void;

/** Server-sent events, until `work` ends. It must not reject. What it sends after the client has left is dropped. */
export function eventStream(c: Context, run: Admitted, work: (send: Send) => Promise<void>): Response {
  let isOpen = true;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const write = (text: string): void => {
        if (isOpen) controller.enqueue(Buffer.from(text));
      };
      // Proxies close a connection that stays silent.
      const timer = setInterval(() => write(': waiting\n\n'), keepAliveMs);
      void work((data, event) => write(`${event ? `event: ${event}\n` : ''}data: ${data}\n\n`)).finally(() => {
        clearInterval(timer);
        if (isOpen) controller.close();
      });
    },
    cancel() {
      isOpen = false;
      run.stop?.();
    },
  });
  return c.body(body, 200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-cache, no-transform',
    // nginx would otherwise hold the events back.
    'x-accel-buffering': 'no',
  });
}
