import type { EffectContext, Effects } from '../../core/engine/host.ts';
import { FlowError, type Failure } from '../../core/failure.ts';
import { filesOf } from '../../core/files/run-files.ts';
import { isEncoding } from '../encodings.ts';
import { documentText, scannedPages, type DocumentReader, type Unread } from './document.ts';
import { errors, unreadNames } from './errors.ts';
import { unreadMark } from './markdown.ts';

/** The Host's `document` effect. What was not read is part of the response, so that a replay warns of it too. */
export async function readForNode(
  reader: DocumentReader,
  { file, encoding = 'utf-8' }: Effects['document']['request'],
  context: EffectContext,
): Promise<Effects['document']['response']> {
  if (!isEncoding(encoding)) throw new FlowError(errors.unknownEncoding({ encoding }));
  const content = new File([await filesOf(context).read(file)], file.name, { type: file.mediaType });
  const reading = await reader.read(content, { encoding, signal: context.signal });
  const scans = new Set<number | undefined>(scannedPages(reading));
  if (scans.size > 0 && documentText(reading) === '') throw new FlowError(errors.scanned({ file: file.name }));
  const sections = reading.sections.map(({ text, page }) => ({
    text: scans.has(page) ? `${text}\n\n${unreadMark({ what: 'scan', page })}`.trim() : text,
  }));
  const text = documentText({ ...reading, sections });
  const warnings = text.trim() ? unreadWarnings(reading.unread, file.name) : [errors.blank({ file: file.name })];
  return { text, rows: reading.rows ?? [], warnings };
}

/** One for each kind of thing, with its pages or sheets. */
export function unreadWarnings(unread: Unread[], file: string): Failure[] {
  return [...new Set(unread.map(({ what }) => what))].map((kind) => {
    const found = unread.filter(({ what }) => what === kind);
    const places = [...new Set(found.flatMap(({ page, sheet }) => page ?? sheet ?? []))].join(', ');
    const what = unreadNames[kind]();
    if (!places) return errors.unread({ file, what });
    return (found[0]?.page ? errors.unreadPages : errors.unreadSheets)({ file, what, places });
  });
}
