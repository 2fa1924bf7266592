import { toFailure, type Failure } from '../../core/failure.ts';
import type { Reading } from './document.ts';
import type { CreateCanvas } from './pdf/images.ts';
import { readDocument } from './read-document.ts';

/** The file comes in parts, because Node 20 turns a `File` into a nameless `Blob` between threads. */
export type Job = { content: Blob; name: string; base: string; encoding?: string; pages?: number[] };
export type Outcome = { value: Reading | Uint8Array[] } | { failure: Failure };

/** What a reading thread does with a message: it draws the `pages` if there are any, and otherwise reads. */
export async function doJob({ content, name, pages, ...options }: Job, canvas: () => CreateCanvas): Promise<Outcome> {
  const file = new File([content], name, { type: content.type });
  try {
    if (!pages) return { value: await readDocument(file, options) };
    const { drawPages } = await import('./pdf/images.ts');
    return { value: await drawPages(file, pages, options.base, canvas()) };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}
