import type { JsonObject } from '../../core/json.ts';

/** Markdown. A page of a PDF and a slide are a section each, and have a `page`. */
export type Section = { text: string; page?: number };

/**
 * Something that a person sees in the file and the text lacks. A `scan` is a whole page without readable text, and
 * a `formula` one that its `sheet` holds without a result. `characters` are glyphs whose font gives no meaning.
 */
export type Unread = {
  what: 'scan' | 'picture' | 'chart' | 'object' | 'characters' | 'hiddenSheet' | 'formula';
  page?: number;
  sheet?: string;
};

/** What a file holds. `rows` are objects by column, for a file that is a table. */
export type Reading = { sections: Section[]; rows?: JsonObject[]; unread: Unread[] };

export type ReadOptions = {
  /** For text that does not state its own. Default: UTF-8. */
  encoding?: string;
  /** The URL of the page's folder, which holds `cmaps/`. */
  base: string;
  onPage?: (done: number, total: number) => void;
};

/** Reads off the main thread. Aborting ends the thread, so it is immediate at any stage. */
export interface DocumentReader {
  read: (file: File, options?: { encoding?: string; signal?: AbortSignal }) => Promise<Reading>;
  /** Draws these pages of a PDF, counted from 1, as JPEG pictures. */
  pageImages: (file: File, pages: number[], signal?: AbortSignal) => Promise<Uint8Array<ArrayBuffer>[]>;
}

export function documentText({ sections }: Reading): string {
  return sections
    .map(({ text }) => text)
    .filter(Boolean)
    .join('\n\n');
}

export function scannedPages({ unread }: Reading): number[] {
  return unread.flatMap(({ what, page }) => (what === 'scan' && page ? page : []));
}
