import { fromBase64, toBase64 } from '../../core/base64.ts';
import { FlowError } from '../../core/failure.ts';
import { filesIn } from '../../core/files/file.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { errors } from './errors.ts';
import { exportText } from './write.ts';

const mostCharacters = 64_000;
const mostMegabytes = 5;
const mostBytes = mostMegabytes * 2 ** 20;

/** A file as text for a URL. `deflate` ends in a checksum, so a link that was cut or altered is noticed. */
export async function packLink(file: FlowFile): Promise<string> {
  const blob = new Blob([exportText(file, { indent: false })]);
  const tooLarge = new FlowError(errors.tooLargeForLink({ length: mostCharacters, limit: mostMegabytes }));
  if (blob.size > mostBytes) throw tooLarge;
  const bytes = await new Response(blob.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  if ((bytes.byteLength * 4) / 3 > mostCharacters) throw tooLarge;
  return toBase64(new Uint8Array(bytes)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/** The same, but a file that does not fit goes without the files that are its fields' defaults. Gives what was packed. */
export async function packFitting(file: FlowFile): Promise<{ packed: string; flows: FlowFile['flows'] }> {
  try {
    return { packed: await packLink(file), flows: file.flows };
  } catch (error) {
    if (!file.files) throw error;
    const isSample = (key: string, value: unknown): boolean => key === 'default' && filesIn(value).length > 0;
    const text = JSON.stringify(file.flows, (key, value: unknown) => (isSample(key, value) ? undefined : value));
    const flows = JSON.parse(text) as FlowFile['flows'];
    if (filesIn(flows).length > 0) throw error;
    return { packed: await packLink({ ...file, flows, files: undefined }), flows };
  }
}

/** The bytes of the file that was packed. */
export async function unpackLink(packed: string): Promise<Blob> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    const bytes = fromBase64(packed.replaceAll('-', '+').replaceAll('_', '/'));
    const reader = inSlices(bytes).pipeThrough(new DecompressionStream('deflate')).getReader();
    for (let next; size <= mostBytes && !(next = await reader.read()).done; size += next.value.length)
      parts.push(next.value);
  } catch {
    throw new FlowError(errors.brokenLink());
  }
  if (size > mostBytes) throw new FlowError(errors.linkUnpacksTooLarge({ limit: mostMegabytes }));
  return new Blob(parts);
}

/** A browser inflates a whole chunk at once, up to a thousandfold, so the bound holds only if chunks are small. */
function inSlices(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  let start = 0;
  return new ReadableStream({
    pull: (controller) =>
      start < bytes.length ? controller.enqueue(bytes.subarray(start, (start += 1024))) : controller.close(),
  });
}
