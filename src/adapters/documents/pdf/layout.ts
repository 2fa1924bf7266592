import { alignedTable, type Line } from './aligned-tables.ts';
import { toFlows } from './columns.ts';
import type { Content } from './content.ts';
import { most, toLines, type Phrase } from './geometry.ts';
import { joinPhrases, listMark, strikeOut, toPhrases, wrap } from './phrases.ts';
import { ruledTables, type Table } from './ruled-tables.ts';

/** `row` is how a lone line with wide gaps would read as a table, in case it ends the last page's. */
export type Paragraph = { text: string; size: number; row?: Table };
export type Block = Paragraph | Table;

/** The paragraphs and tables of a page, in reading order. Text that is not level comes last. */
export function layOut({ pieces, across, down }: Content): Block[] {
  const rules = strikeOut(
    pieces.filter(({ angle }) => angle === 0),
    across,
  );
  const { tables, rest } = ruledTables(pieces, { across: rules, down });
  const angles = [...new Set([0, ...rest.map(({ angle }) => angle)])];
  return angles.flatMap((angle) => {
    const phrases = toPhrases(rest.filter((piece) => piece.angle === angle));
    return toFlows(angle === 0 ? [...phrases, ...tables.keys()] : phrases).flatMap((flow) => toBlocks(flow, tables));
  });
}

function toBlocks(flow: Phrase[], tables: Map<Phrase, Table>): Block[] {
  const lines = toLines(flow).flatMap((line): Line[] => {
    if (line.some((phrase) => tables.has(phrase))) return line.map((phrase) => [phrase]);
    // The mark of a list item is no column.
    const isItem = line.length === 2 && (listMark.test(line[0].text) || line[0].text === '\ufffd');
    return [isItem ? [joinPhrases(line)] : line];
  });
  const edge = most(flow, ({ right }) => right);
  const blocks: Block[] = [];
  let open: { paragraph: Paragraph; last: Phrase } | undefined;
  for (let at = 0, line = lines[0]; line; line = lines[++at]) {
    const aligned = alignedTable(lines, at);
    const table = tables.get(line[0]) ?? aligned?.table;
    if (table) {
      blocks.push(table);
      at += (aligned?.length ?? 1) - 1;
      open = undefined;
      continue;
    }
    const { y, size } = line.reduce((longest, phrase) => (phrase.text.length > longest.text.length ? phrase : longest));
    const text = line.map((phrase) => phrase.text).join(' ');
    const whole = { ...line[0], y, size, text, right: most(line, ({ right }) => right) };
    if (
      open &&
      Math.abs(size - open.last.size) < 0.08 * size &&
      y - open.last.y < (isFull(open.last, whole, edge) ? 2.1 : 1.6) * size
    ) {
      open.paragraph.text += between(open.last, whole, edge) + text;
      open.last = whole;
      open.paragraph.row = undefined;
    } else {
      const row = line.length > 1 ? { rows: [line.map((phrase) => phrase.text)], columns: line } : undefined;
      open = { paragraph: { text, size, row }, last: whole };
      blocks.push(open.paragraph);
    }
  }
  return blocks;
}

/** Whether a line ended because the next word did not fit. */
function isFull(line: Phrase, next: Phrase, edge: number): boolean {
  const word = (/^[ -~]\S*/.exec(next.text)?.[0].length ?? 2) + 2;
  return (
    line.right - line.left > 12 * line.size &&
    line.right + 0.5 * word * line.size > edge &&
    !/[.!?:。！？：]$/.test(line.text)
  );
}

function between(line: Phrase, next: Phrase, edge: number): string {
  const joint = wrap(line.text, next.text);
  if (listMark.test(next.text.split(' ', 1)[0] ?? '')) return '\n';
  return /[-‐]$/.test(line.text) && joint !== ' '
    ? joint
    : isFull(line, next, edge) && !/^[^ ]+( [^ ]+)?:/.test(next.text)
      ? joint
      : '\n';
}
