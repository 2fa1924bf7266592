import type { Reading } from './document.ts';

/** A stretch of a document, and where it stands. */
export type Chunk = { text: string; page?: number; heading?: string };

const chunkLength = 800;
const overlapLength = 160;
const sentenceEnd = /[。！？；][”’」）]?|[.!?;]["')”]?\s/g;
/** Where to cut, best first. */
const boundaries = [/\n\n/g, sentenceEnd, /\n/g, /[\s，、,]/g];

export function toChunks({ sections }: Reading): Chunk[] {
  return sections.flatMap((section) =>
    markdownSections(section.text).flatMap((part) => splitIntoChunks({ ...section, ...part })),
  );
}

/** Cuts a page or a section into chunks small enough to quote to a model. */
export function splitIntoChunks(section: Chunk): Chunk[] {
  const text = section.text.replace(/\n(?:[ \t]*\n)+/g, '\n\n').trim();
  const pieces = text.length <= chunkLength ? [text] : piecesOf(text);
  return pieces.map((piece) => ({ ...section, text: piece.trim() })).filter((chunk) => chunk.text !== '');
}

function piecesOf(text: string): string[] {
  if (!text.includes('|')) return prosePieces(text);
  const lines = text.split('\n');
  const pieces: string[][] = [];
  let start = 0;
  for (let rule = 1; rule < lines.length; rule++) {
    if (!isRule(lines[rule]) || !lines[rule - 1]?.includes('|')) continue;
    let end = rule + 1;
    while (lines[end]?.includes('|')) end++;
    if (end === rule + 1) continue;
    pieces.push(
      prosePieces(
        lines
          .slice(start, rule - 1)
          .join('\n')
          .trim(),
      ),
      tablePieces(lines.slice(rule - 1, rule + 1).join('\n'), lines.slice(rule + 1, end)),
    );
    rule = start = end;
  }
  return [...pieces.flat(), ...prosePieces(lines.slice(start).join('\n').trim())];
}

/** The line under a Markdown table's header. */
function isRule(line = ''): boolean {
  return /^[ \t|:-]+$/.test(line) && line.includes('|') && line.includes('-');
}

/** Whole rows, each time under the header. */
function tablePieces(header: string, rows: string[]): string[] {
  const pieces: string[] = [];
  let open = '';
  for (const row of rows) {
    if (open && open.length + row.length >= chunkLength) {
      pieces.push(open);
      open = '';
    }
    if (header.length + row.length < chunkLength) open = `${open || header}\n${row}`;
    else pieces.push(...wideRowPieces(header, row));
  }
  return [...pieces, open];
}

/** A row too long to stand under the header becomes a list in which each value carries its column's name. */
function wideRowPieces(header: string, row: string): string[] {
  const cellsOf = (line: string): string[] =>
    line
      .trim()
      .replace(/^\|/, '')
      .split(/(?<!\\)\|/)
      .map((cell) => cell.trim());
  const names = cellsOf(header.slice(0, header.indexOf('\n')));
  const [first = '', ...lines] = cellsOf(row).flatMap((cell, column) => {
    const label = names[column] ? `${names[column].slice(0, titleLength)}: ` : '';
    return cell ? prosePieces(cell, chunkLength - 2 * titleLength - 3).map((piece) => label + piece.trim()) : [];
  });
  // The first value says whose row it is, so every piece starts with it.
  const pieces = [first];
  for (const line of lines) {
    const last = pieces.pop() ?? '';
    if (last.length + line.length < chunkLength) pieces.push(`${last}\n${line}`);
    else pieces.push(last, `${first.slice(0, titleLength)}\n${line}`);
  }
  return pieces;
}

function prosePieces(text: string, length = chunkLength): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > length) {
    const piece = cut(text.slice(start, start + length));
    pieces.push(piece);
    start += piece.length - overlap(piece);
  }
  return [...pieces, text.slice(start)];
}

function cut(window: string): string {
  for (const boundary of boundaries) {
    const end = ends(window, boundary).at(-1) ?? 0;
    if (end > chunkLength / 3) return window.slice(0, end);
  }
  return window.replace(/[\uD800-\uDBFF]$/, '');
}

/** A cut inside a paragraph repeats the last sentences, which the next ones often lean on. */
function overlap(piece: string): number {
  if (piece.endsWith('\n\n')) return 0;
  const start = ends(piece, sentenceEnd).find((end) => piece.length - end <= overlapLength);
  return piece.length - (start ?? piece.length);
}

function ends(text: string, boundary: RegExp): number[] {
  return Array.from(text.matchAll(boundary), (match) => match.index + match[0].length);
}

/** A heading (level 1 to 6) and the text up to the next one. Level 0 is the text before any heading. */
type Part = { level: number; title: string; text: string };

const titleLength = 120;

/** Names each part by the headings above it. */
function toSections(parts: Part[]): Chunk[] {
  let trail: Part[] = [];
  return parts.map((part, index) => {
    trail = [...trail.filter(({ level }) => level < part.level), part];
    const titles = trail.map(({ title }) => title.slice(0, titleLength)).filter(Boolean);
    // A title is also text when it would otherwise be lost: cut short, or with nothing under it.
    const isBare = part.text.trim() === '' && (parts[index + 1]?.level ?? 0) <= part.level;
    const text = isBare || part.title.length > titleLength ? `${part.title}\n\n${part.text}` : part.text;
    return titles.length > 0 ? { text, heading: titles.join(' › ') } : { text };
  });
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
