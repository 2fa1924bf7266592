import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';

/** The body of a response, which fails by name when it passes the size limit or breaks off. */
export function limitedBody(response: Response, { origin }: URL): ReadableStream<Uint8Array<ArrayBuffer>> | null {
  const reader = response.body?.getReader();
  if (!reader) return null;
  const declared = Number(response.headers.get('content-length'));
  let size = 0;
  const refuseAbove = async (bytes: number): Promise<void> => {
    if (!(bytes > limits.httpBytes)) return;
    await reader.cancel();
    throw new FlowError(errors.tooLarge({ origin, megabytes: limits.httpBytes / 2 ** 20 }));
  };
  return new ReadableStream({
    start: () => refuseAbove(declared),
    async pull(controller) {
      const { done, value } = await reader.read().catch(() => {
        throw new FlowError(errors.dropped({ origin }));
      });
      if (done) return controller.close();
      await refuseAbove((size += value.length));
      controller.enqueue(value);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

// Read by hand, because a browser's `Response` replaces the stream's own error with a bare TypeError.
export async function readBody(response: Response, url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const reader = limitedBody(response, url)?.getReader();
  const chunks: Uint8Array[] = [];
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) chunks.push(part.value);
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
