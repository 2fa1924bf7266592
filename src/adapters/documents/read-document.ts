import sniffEncoding from 'html-encoding-sniffer';
import { FlowError, toFailure } from '../../core/failure.ts';
import { isBinary, mediaTypeOf, nameFor } from '../../core/files/media-types.ts';
import { own } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { decodeText } from '../encodings.ts';
import type { Reading, ReadOptions } from './document.ts';
import { errors } from './errors.ts';
import { formats } from './formats.ts';

/** Reads on the calling thread, and needs no DOM. A main thread uses the `reader` of browser.ts or node.ts. */
export async function readDocument(file: File, options: ReadOptions): Promise<Reading> {
  if (file.size > limits.fileBytes) {
    throw new FlowError(errors.tooLarge({ file: file.name, megabytes: limits.fileBytes / 2 ** 20 }));
  }
  return readFormat(file, options).catch((error: unknown) => {
    if (error instanceof FlowError) throw error;
    throw new FlowError(errors.unreadable({ file: file.name, reason: toFailure(error) }));
  });
}

async function readFormat(file: File, options: ReadOptions): Promise<Reading> {
  // A download often has a type but no ending to its name.
  const [named, typed] = [endingOf(file.name), endingOf(nameFor('', file.type))];
  const extension = own(formats, named) ? named : typed;
  const format = own(formats, extension);
  if (!format && mediaTypeOf(file.name, file.type).startsWith('image/'))
    throw new FlowError(errors.picture({ file: file.name }));
  if (!format) throw new FlowError(errors.unsupported({ file: file.name, extensions: Object.keys(formats).join(' ') }));
  // What the libraries say of a broken file means nothing to its owner.
  const damaged = (error?: unknown): never => {
    throw error instanceof FlowError ? error : new FlowError(errors.damaged({ file: file.name, extension }));
  };
  if (format === 'pdf') return (await import('./pdf/read-pdf.ts')).readPdf(file, options).catch(damaged);
  if (format === 'docx') return (await import('./office/docx.ts')).readDocx(file).catch(damaged);
  if (format === 'pptx') return (await import('./office/pptx.ts')).readPptx(file, options).catch(damaged);
  if (format === 'xlsx') return (await import('../table/as-document.ts')).readXlsx(file);

  const bytes = await file.arrayBuffer();
  if (isBinary(bytes)) damaged();
  const chosen = options.encoding ?? 'utf-8';
  let { text, label } = decodeText(bytes, chosen);
  // A <meta> often outlives a change of encoding, so it counts only where the bytes leave no choice.
  if (text === undefined && format === 'html') {
    const hints = { xml: false, transportLayerEncodingLabel: undefined, defaultEncoding: chosen };
    ({ text, label } = decodeText(bytes, sniffEncoding(new Uint8Array(bytes), hints).toLowerCase()));
  }
  // No text holds a null, but UTF-16 read as anything else is full of them.
  if (text === undefined || text.includes('\0'))
    throw new FlowError(errors.encoding({ file: file.name, encoding: label }));
  if (format === 'html') return (await import('./html.ts')).readHtml(text);
  if (format === 'csv') return (await import('../table/as-document.ts')).readCsv(text, file.name);
  if (format === 'json') return (await import('../table/as-document.ts')).readJson(text, file.name);
  return { sections: [{ text }], unread: [] };
}

function endingOf(name: string): string {
  return name.slice(name.lastIndexOf('.')).toLowerCase();
}
