import { getResolvedPDFJS } from 'unpdf';
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import type { Reading, ReadOptions, Unread } from '../document.ts';
import { foldHeader, markdownTable, unreadMark } from '../markdown.ts';
import { glyphLabels } from './actual-text.ts';
import { addAnnotations } from './annotations.ts';
import { unknown } from './characters.ts';
import { isSpan, readContent, type Content, type Context } from './content.ts';
import { commonest, overlaps, runsOf, share, type Box } from './geometry.ts';
import { layOut, type Block, type Paragraph } from './layout.ts';
import { withPdf } from './open.ts';
import { wordBreak } from './phrases.ts';
import { isFigure, type Table } from './ruled-tables.ts';

/** `size` is that of most of the page's words, of which there are `words`. */
type Page = { blocks: Block[]; notes: string[]; size: number; words: number };

export function readPdf(file: File, { base, onPage }: ReadOptions): Promise<Reading> {
  return withPdf(file, base, { maxImageSize: 0, disableFontFace: false, fontExtraProperties: true }, async (pdf) => {
    skipFontLoading(pdf);
    const { OPS, AnnotationMode } = await getResolvedPDFJS();
    const context: Context = { names: new Map(Object.entries(OPS).map(([name, code]) => [code, name])) };
    const pages: Page[] = [];
    const unread: Unread[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const [operators, annotations] = await Promise.all([
        page.getOperatorList({ annotationMode: AnnotationMode.DISABLE }),
        page.getAnnotations(),
      ]);
      if (!context.labels && operators.argsArray.some(isSpan)) context.labels = await glyphLabels(file);
      const content = readContent(page, operators, context);
      page.cleanup();
      const isGarbled = share(content.pieces, ({ text }) => text.length > 1 && text.includes(unknown)) > 0.5;
      if (isGarbled) content.pieces = [];
      const comments = addAnnotations(content, annotations);
      const missed = (isGarbled ? ['scan' as const] : unreadIn(content)).map((what) => ({ what, page: number }));
      unread.push(...missed);
      const marks = missed
        .filter(({ what }) => what !== 'scan' && what !== 'characters')
        .map((each) => unreadMark(each));
      const size = commonest(
        content.pieces,
        (piece) => Math.round(piece.size),
        ({ text }) => text.length,
      );
      pages.push({ blocks: layOut(content), notes: [...comments, ...marks], size, words: content.pieces.length });
      onPage?.(number, pdf.numPages);
    }
    // A form of this kind is drawn by Adobe's reader alone. Its pages only ask for that program.
    const { info } = await pdf.getMetadata();
    if (Reflect.get(info, 'IsXFAPresent') && !Reflect.get(info, 'IsAcroFormPresent'))
      unread.push({ what: 'object', page: 1 });
    return { sections: toMarkdown(pages).map((text, index) => ({ text, page: index + 1 })), unread };
  });
}

/** Nothing is drawn here, and without a DOM pdf.js would otherwise work out the outline of every glyph. */
function skipFontLoading(pdf: PDFDocumentProxy): void {
  Reflect.get(pdf, '_transport').fontLoader.bind = async (): Promise<void> => {};
}

function unreadIn({ pieces, pictures, shapes, across, bars, area }: Content): Unread['what'][] {
  const isLarge = ({ left, top, right, bottom }: Box): boolean => right - left > 20 && bottom - top > 20;
  const covered =
    pictures.reduce((sum, { left, top, right, bottom }) => sum + (right - left) * (bottom - top), 0) / area;
  const characters = pieces.reduce((sum, { text }) => sum + text.replaceAll(unknown, '').length, 0);
  // A scanner may stamp a line of real text on its picture. Text that was turned into outlines is many small shapes.
  const isScan =
    characters === 0
      ? covered > 0.01 || shapes.length + across.length + pieces.length > 0
      : covered > 0.6 && characters < 100;
  if (isScan) return ['scan'];
  const hasChart = shapes.some(isLarge) || hasBars(bars, 'bottom', 'top') || hasBars(bars, 'left', 'right');
  const found = {
    picture: pictures.some(isLarge),
    chart: hasChart,
    characters: pieces.some(({ text }) => text.includes(unknown)),
  };
  return (['picture', 'chart', 'characters'] as const).filter((what) => found[what]);

  /** Three or more rectangles without text that stand on one line, and end at different places. */
  function hasBars(boxes: Box[], foot: keyof Box, head: keyof Box): boolean {
    const groups = runsOf(
      boxes.toSorted((a, b) => a[foot] - b[foot]),
      (box, previous) => box[foot] - previous[foot] > 0.5,
    );
    const lengths = (group: Box[]): number => new Set(group.map((box) => Math.round(box[head] / 3))).size;
    const isEmpty = (box: Box): boolean =>
      !pieces.some((piece) => overlaps(piece, box) && piece.y > box.top && piece.y < box.bottom);
    return groups.some((group) => lengths(group) > 2 && lengths(group.slice(0, 50).filter(isEmpty)) > 2);
  }
}

const isTable = (block: Block): block is Table => 'rows' in block;
const isParagraph = (block: Block): block is Paragraph => 'text' in block;

function toMarkdown(pages: Page[]): string[] {
  const paragraphs = pages.flatMap(({ blocks }) => blocks.filter(isParagraph));
  const body = commonest(
    pages,
    ({ size }) => size,
    ({ words }) => words,
  );
  const isHeading = ({ text, size }: Paragraph): boolean =>
    size > 1.15 * body && text.length < 150 && text.split('\n').length < 3 && /\p{L}/u.test(text);
  const sizes = [...new Set(paragraphs.filter(isHeading).map(({ size }) => Math.round(size)))].sort((a, b) => b - a);
  joinAcrossBreaks(paragraphs);
  for (const [index, { blocks }] of pages.entries()) carryHeader(pages[index - 1]?.blocks ?? [], blocks);
  const write = (block: Block): string => {
    if (isTable(block)) return markdownTable(foldHeader(block.rows));
    if (!isHeading(block)) return block.text.replace(/^(?=#+ |```|~~~|[-=]+$)/gm, '\\');
    return `${'#'.repeat(Math.min(sizes.indexOf(Math.round(block.size)) + 1, 4))} ${block.text.replaceAll('\n', ' ')}`;
  };
  return mendWords(pages.map(({ blocks, notes }) => [...blocks.map(write), ...notes].filter(Boolean).join('\n\n')));
}

/** Brings the end of a word back from the next column or page, past a page number or a running head. */
function joinAcrossBreaks(paragraphs: Paragraph[]): void {
  for (const [index, paragraph] of paragraphs.entries()) {
    if (!/\p{Ll}[-‐]$/u.test(paragraph.text.slice(-2))) continue;
    const next = paragraphs
      .slice(index + 1, index + 5)
      .find(({ text, size }) => /^\p{Ll}/u.test(text) && Math.abs(size - paragraph.size) < 0.5);
    const [whole, rest] = /^(\S+)\s*/.exec(next?.text ?? '') ?? [];
    if (!next || !whole) continue;
    paragraph.text += wordBreak + rest;
    next.text = next.text.slice(whole.length);
  }
}

/** A hyphen at a line's end goes, unless the rest of the document shows that it belongs to the word. */
function mendWords(texts: string[]): string[] {
  if (!texts.some((text) => text.includes(wordBreak))) return texts;
  const words = new Set(texts.flatMap((text) => text.toLowerCase().match(/[\p{L}\u00ad‐-]+/gu) ?? []));
  const isWord = (part: string): boolean => part.length > 3 && words.has(part);
  const mend = (word: string): string => {
    if (!word.includes(wordBreak)) return word;
    const [joined, hyphenated] = [word.replace(/.\u00ad/g, ''), word.replaceAll(wordBreak, '')];
    const parts = word.toLowerCase().split(/.\u00ad/);
    const isCompound =
      words.has(hyphenated.toLowerCase()) || parts.every(isWord) || /^(?:self|well|non|\p{L})$/u.test(parts[0] ?? '');
    return isCompound && !words.has(joined.toLowerCase()) ? hyphenated : joined;
  };
  return texts.map((text) => (text.includes(wordBreak) ? text.replace(/[\p{L}\u00ad‐-]+/gu, mend) : text));
}

/** Gives its header to a table that runs on from the page before. A running head and foot may stand between them. */
function carryHeader(before: Block[], blocks: Block[]): void {
  const earlier = before.slice(-3).findLast(isTable);
  const wording = (block: Block): string | false => isParagraph(block) && block.text.replace(/\d+/g, '');
  const isRunningHead = (block: Block): boolean =>
    before.slice(0, 2).some((other) => wording(other) === wording(block));
  const start = blocks
    .slice(0, 2)
    .findIndex(
      (block) =>
        isTable(block) ||
        (block.row?.rows[0]?.some(isFigure) && !isRunningHead(block) && !blocks.slice(0, 2).some(isTable)),
    );
  const opening = blocks[start];
  const later = opening && isParagraph(opening) ? opening.row : opening;
  const [[header], [first]] = [foldHeader(earlier?.rows ?? []), foldHeader(later?.rows ?? [])];
  if (!earlier || !later || !header || !first || header.join() === first.join()) return;
  const between = [...before.slice(before.indexOf(earlier) + 1), ...blocks.slice(0, start)];
  if (between.some((block) => isParagraph(block) && block.text.length > 100)) return;
  // A row of words where the earlier table had figures is a header of its own.
  const hasFigures = (row: string[] = []): boolean => row.some(isFigure);
  if (!hasFigures(first) && (hasFigures(earlier.rows.at(-1)) || start > 0)) return;
  const middles = later.columns.map(({ left, right }) => ({
    left: (3 * left + right) / 4,
    right: (left + 3 * right) / 4,
  }));
  const places = middles.map((column) => earlier.columns.findIndex((other) => overlaps(column, other)));
  if (places.includes(-1) || new Set(places).size < places.length) return;
  const rows = later.rows.map((row) => header.map((_, at) => row[places.indexOf(at)] ?? ''));
  blocks[start] = { rows: [header, ...rows], columns: earlier.columns };
}
