import mammoth from 'mammoth';
import type { Reading } from './document.ts';
import { readHtml } from './html.ts';

export async function readDocx(file: File): Promise<Reading> {
  const bytes = await file.arrayBuffer();
  // Mammoth reads `arrayBuffer` in a browser and `buffer` in Node.
  const input = { arrayBuffer: bytes, buffer: bytes };
  const skipImage = mammoth.images.imgElement(() => Promise.resolve({ src: '' }));
  const { value } = await mammoth.convertToHtml(input, { convertImage: skipImage });
  return readHtml(value);
}
