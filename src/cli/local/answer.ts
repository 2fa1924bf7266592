import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import type { HttpBindings } from '@hono/node-server';
import { answerHeader, type PassedAnswer, type PassedRequest } from '../../adapters/local/wire.ts';
import { toFailure } from '../../core/failure.ts';

/** As much of a `Response` as is passed back. */
export type Answer = Pick<Response, 'status' | 'url'> & {
  headers: Iterable<[string, string]>;
  body: AsyncIterable<Uint8Array> | null;
};

/**
 * Reads a request that the page passes on, and streams back what `send` gets for it. Even a failure is an answer:
 * a browser sends a request again by itself if the connection closes without one.
 */
export async function answerPassed(
  { env: { incoming, outgoing } }: Context<{ Bindings: HttpBindings }>,
  send: (request: PassedRequest, body: Buffer, signal: AbortSignal) => Promise<Answer>,
): Promise<Response> {
  const controller = new AbortController();
  outgoing.on('close', () => outgoing.writableEnded || controller.abort());
  try {
    const whole = Buffer.concat((await incoming.toArray()) as Buffer[]);
    const end = whole.indexOf('\n');
    const request = JSON.parse(whole.toString('utf8', 0, end)) as PassedRequest;
    const { status, headers, url, body } = await send(request, whole.subarray(end + 1), controller.signal);
    writeHead(outgoing, { status, headers: [...headers], url });
    // The head goes out with the first bytes if those are at hand, and without them if they are not.
    const flush = setImmediate(() => outgoing.flushHeaders());
    for await (const chunk of body ?? [])
      if (!outgoing.write(chunk)) await once(outgoing, 'drain', { signal: controller.signal });
    clearImmediate(flush);
    outgoing.end();
  } catch (error) {
    if (!outgoing.headersSent) writeHead(outgoing, { failure: toFailure(error) }).end();
    else {
      // The page sees a body that breaks off, as it would have from the server itself.
      outgoing.flushHeaders();
      outgoing.socket?.end();
    }
  }
  return RESPONSE_ALREADY_SENT;
}

/** The server's own status and headers travel as data, so none of them can act on the page's origin. */
function writeHead(outgoing: ServerResponse, answer: PassedAnswer): ServerResponse {
  return outgoing.writeHead(200, {
    [answerHeader]: encodeURIComponent(JSON.stringify(answer)),
    'content-type': 'application/octet-stream',
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  });
}
