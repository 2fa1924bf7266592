import { getDocumentProxy } from 'unpdf';
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import { FlowError } from '../../../core/failure.ts';
import { errors } from '../errors.ts';
import { addMissingBuiltIns } from './polyfills.ts';

type Settings = Parameters<typeof getDocumentProxy>[1];

/** Opens a PDF for as long as `work` takes. pdf.js parses on the calling thread. */
export async function withPdf<T>(
  file: File,
  base: string,
  settings: Settings,
  work: (pdf: PDFDocumentProxy) => Promise<T>,
): Promise<T> {
  addMissingBuiltIns();
  let missingMap: string | undefined;
  /** Character maps turn the codes of Chinese, Japanese and Korean fonts into text. */
  class BinaryDataFactory {
    async fetch({ kind, filename }: { kind: string; filename: string }): Promise<unknown> {
      // unpdf has no public way to its fast image decoders. Should this fail, pdf.js takes the slow ones.
      if (kind === 'wasmUrl') return Reflect.get(globalThis, Symbol.for('unpdf.loadImageDecoder'))(filename);
      if (kind !== 'cMapUrl') throw new Error(`${filename} is not shipped.`);
      return load(new URL(`cmaps/${filename}`, base)).catch((error: unknown) => {
        missingMap = filename;
        throw error;
      });
    }
  }
  const data = new Uint8Array(await file.arrayBuffer());
  const always = {
    BinaryDataFactory,
    useWorkerFetch: false,
    disableFontFace: true,
    useSystemFonts: true,
    verbosity: 0,
  };
  const pdf = await getDocumentProxy(data, { ...always, ...settings }).catch((error: unknown) => {
    throw error instanceof Error && error.name === 'PasswordException'
      ? new FlowError(errors.password({ file: file.name }))
      : error;
  });
  try {
    const result = await work(pdf);
    // pdf.js goes on without a map, and leaves out all text in that font.
    if (missingMap) throw new FlowError(errors.characterMap({ file: file.name, map: missingMap }));
    return result;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function load(url: URL): Promise<Uint8Array> {
  if (url.protocol === 'file:') return new Uint8Array(await process.getBuiltinModule('fs/promises').readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  return new Uint8Array(await response.arrayBuffer());
}
