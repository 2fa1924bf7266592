import mammoth from 'mammoth';
import type { Chunk } from './chunks.ts';
import { htmlSections } from './html.ts';

export async function docxSections(bytes: ArrayBuffer): Promise<Chunk[]> {
  // Mammoth reads `arrayBuffer` in a browser and `buffer` in Node.
  const input = { arrayBuffer: bytes, buffer: bytes };
  const skipImage = mammoth.images.imgElement(() => Promise.resolve({ src: '' }));
  const { value } = await mammoth.convertToHtml(input, { convertImage: skipImage });
  return htmlSections(value);
}
