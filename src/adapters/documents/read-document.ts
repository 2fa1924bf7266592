import { FlowError, toFailure } from '../../core/failure.ts';
import { own } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { decodeText, isBinary, type Encoding } from '../encodings.ts';
import { splitIntoChunks, type Chunk, toSections } from './chunks.ts';
import { errors } from './errors.ts';
import { formats } from './formats.ts';

export type ReadOptions = {
  /** For a file that does not state its own, as a PDF, a docx and text with a byte order mark do. */
  encoding: Encoding;
  /** The page's base URL, under which `cmaps/` is served. */
  base: string;
  onPage?: (done: number, total: number) => void;
};

/** `pagesWithoutText` lists the pages of a PDF that were left out because they are blank or scanned. */
export type ReadDocument = { chunks: Chunk[]; pagesWithoutText: number[] };

/** Needs no DOM, so it runs in a worker. */
export async function readDocument(file: File, options: ReadOptions): Promise<ReadDocument> {
  if (file.size > limits.fileBytes) {
    throw new FlowError(errors.tooLarge({ file: file.name, megabytes: limits.fileBytes / 2 ** 20 }));
  }
  const sections = await readSections(file, options).catch((error: unknown) => {
    if (error instanceof FlowError) throw error;
    throw new FlowError(errors.unreadable({ file: file.name, reason: toFailure(error) }));
  });
  const chunks = sections.flatMap(splitIntoChunks);
  if (chunks.length === 0) throw new FlowError(errors.empty({ file: file.name }));
  return { chunks, pagesWithoutText: sections.flatMap(({ text, page }) => (page && !text ? page : [])) };
}

async function readSections(file: File, { encoding, base, onPage = () => {} }: ReadOptions): Promise<Chunk[]> {
  const extension = file.name.slice(file.name.lastIndexOf('.')).toLowerCase();
  const format = own(formats, extension);
  if (!format) throw new FlowError(errors.unsupported({ file: file.name, extensions: Object.keys(formats).join(' ') }));
  const bytes = await file.arrayBuffer();
  // What the readers say of a broken file means nothing to its owner.
  const damaged = (error?: unknown): never => {
    throw error instanceof FlowError ? error : new FlowError(errors.damaged({ file: file.name, extension }));
  };
  if (format === 'pdf')
    return (await import('./pdf.ts')).pdfSections(bytes, file.name, { base, onPage }).catch(damaged);
  if (format === 'docx') return (await import('./docx.ts')).docxSections(bytes).catch(damaged);
  if (isBinary(bytes)) damaged();
  const { text, label } = decodeText(bytes, encoding);
  // No text holds a null, but UTF-16 read as anything else is full of them.
  if (text === undefined || text.includes('\0'))
    throw new FlowError(errors.encoding({ file: file.name, encoding: label }));
  if (format === 'html') return (await import('./html.ts')).htmlSections(text);
  if (format === 'csv') return (await import('./csv.ts')).csvSections(text, file.name);
  return format === 'markdown' ? markdownSections(text) : [{ text }];
}

function markdownSections(source: string): Chunk[] {
  let lines: string[] = [];
  const parts = [{ level: 0, title: '', lines }];
  let fence = '';
  for (const line of source.split('\n')) {
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const [, hashes, rest = ''] = /^ {0,3}(#{1,6})[ \t](.*)/s.exec(line) ?? [];
    const above = lines.at(-1)?.trim();
    if (fence || marks) {
      if (marks && !fence) fence = marks;
      else if (marks?.startsWith(fence) && line.trim() === marks) fence = '';
      lines.push(line);
    } else if (hashes) {
      parts.push({ level: hashes.length, title: rest.trim().replace(/\s#+$/, '').trim(), lines: (lines = []) });
    } else if (/^(?:=+|-{2,})\s*$/.test(line) && above && !lines.at(-2)?.trim()) {
      lines.pop();
      parts.push({ level: line.startsWith('=') ? 1 : 2, title: above, lines: (lines = []) });
    } else lines.push(line);
  }
  return toSections(parts.map(({ level, title, lines }) => ({ level, title, text: lines.join('\n') })));
}
