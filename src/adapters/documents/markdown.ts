import type { Unread } from './document.ts';

/** A Markdown table whose header is the first row. Short rows are filled up, so that every value keeps its column. */
export function markdownTable(rows: string[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (width === 0) return '';
  const line = (cell: (column: number) => string): string =>
    `| ${Array.from({ length: width }, (_, column) => cell(column)).join(' | ')} |`;
  const lines = rows.map((row) => line((column) => cellText(row[column] ?? '')));
  lines.splice(
    1,
    0,
    line(() => '---'),
  );
  return lines.join('\n');
}

function cellText(text: string): string {
  if (!/[|\n]/.test(text)) return text.trim();
  return text
    .replaceAll('|', '\\|')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('<br>');
}

export type Style = 'raised' | 'lowered' | 'struck';
export type Run = { text: string; style?: Style };

/** Writes raised text as `10^6`, lowered text as `H₂O` or `x_i`, and struck text as `~~30~~`. */
export function inlineText(runs: Run[]): string {
  const merged: Run[] = [];
  for (const { text, style } of runs) {
    const last = merged.at(-1);
    if (last && last.style === style) last.text += text;
    else if (text) merged.push({ text, style });
  }
  return merged
    .map(({ text, style }, index) => {
      const core = text.trim();
      if (!style || !core) return text;
      const touches = text.endsWith(core) && /^[\p{sc=Latin}\d]/u.test(merged[index + 1]?.text ?? '');
      return text.replace(core, () => styled(core, style, touches));
    })
    .join('');
}

function styled(text: string, style: Style, touchesNext: boolean): string {
  if (style === 'struck') return `~~${text}~~`;
  if (style === 'raised' && /^(?:st|nd|rd|th|[®™©°*†‡]+|\[.*\])$/.test(text)) return text;
  if (style === 'lowered' && /^\d+$/.test(text)) return text.replace(/\d/g, (digit) => '₀₁₂₃₄₅₆₇₈₉'.charAt(+digit));
  return (style === 'raised' ? '^' : '_') + (/^(?:[-−]?\d+|\p{L})$/u.test(text) && !touchesNext ? text : `(${text})`);
}

export function tick(isTicked: boolean): string {
  return isTicked ? '☒' : '☐';
}

const markNames: Partial<Record<Unread['what'], string>> = {
  scan: 'Scanned text',
  picture: 'Picture',
  chart: 'Chart or drawing',
  object: 'Embedded content',
};

/** Stands in the text for what was not read, so that a model does not take the rest for the whole. */
export function unreadMark({ what, page }: Unread, description = ''): string {
  const said = description.replace(/\s+/g, ' ').trim();
  return `[${markNames[what] ?? 'Content'}${page ? ` on page ${page}` : ''}, not read${said && `: ${said}`}]`;
}

export function markdownLink(text: string, address = ''): string {
  const isUseful = /^(?:https?|mailto):/i.test(address) && text.trim() !== '' && !address.includes(text.trim());
  if (!isUseful || text.trim().includes('\n')) return text;
  return text.replace(
    text.trim(),
    (label) => `[${label}](${address.replace(/[ ()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)})`,
  );
}

/** `across` and `down` count the places that a merged cell takes. */
export type Cell = { text: string; across?: number; down?: number };

/** Browsers stop here too. Without a limit, a few bytes could ask for millions of cells. */
const widestSpan = 1000;

/** Repeats a merged cell in every place that it takes. One across the whole table is a heading, and is said once. */
export function spreadCells(rows: Cell[][]): string[][] {
  const grid = rows.map((): string[] => []);
  let places = 0;
  for (const [row, cells] of rows.entries()) {
    let column = 0;
    for (const { text, across = 1, down = 1 } of cells) {
      while (grid[row]?.[column] !== undefined) column++;
      const width = Math.min(Math.max(across, 1) || 1, widestSpan);
      const isBanner = cells.length === 1 && column === 0;
      for (const line of grid.slice(row, row + (Math.max(down, 1) || 1))) {
        for (let at = 0; at < width; at++) line[column + at] = isBanner && at > 0 ? '' : text;
        if ((places += width) > 10_000_000) throw new Error('its tables have more than ten million cells');
      }
      column += width;
    }
  }
  return grid;
}

/** Indents the further lines of a list item, so that they stay in it. */
export function listItem(mark: string, text: string, depth = 0): string {
  const indent = '  '.repeat(depth);
  return `${indent}${mark} ${text.replaceAll('\n', `\n${indent}  `)}`;
}

/** A table that only frames a page or holds one box is its content. */
export function tableOrContent(rows: string[][]): string {
  const cells = rows.flat().filter(Boolean);
  const isFrame =
    cells.length < 2 ||
    rows.every((row) => row.length < 2) ||
    (rows.length === 1 && cells.some((cell) => cell.includes('\n| --- |')));
  return isFrame ? cells.join('\n\n') : markdownTable(foldHeader(rows.map((row) => row.map(flattenTables))));
}

/** Markdown has one header row, so a heading over two others becomes `Cost › Hotel` and `Cost › Meals`. */
export function foldHeader(rows: string[][]): string[][] {
  const [upper = [], lower = [], ...body] = rows;
  const spans = (at: number): boolean =>
    Boolean(upper[at]) && (upper[at] === upper[at - 1] || upper[at] === upper[at + 1]);
  const single = [...upper.keys()].filter((at) => !spans(at));
  // The other headings reach down through both rows, or stand in the lower one.
  const reachDown = single.every((at) => upper[at] === lower[at]);
  const standLow = single.every((at) => !upper[at]) && lower.every((title) => /\p{L}/u.test(title));
  const isTwoLevels = single.length > 0 && single.length < upper.length && (reachDown || standLow);
  if (!isTwoLevels || body.length === 0 || lower.length !== upper.length) return rows;
  return foldHeader([upper.map((title, at) => [...new Set([title, lower[at]])].filter(Boolean).join(' › ')), ...body]);
}

/** A cell cannot hold a table, so an inner one becomes lines of values. */
function flattenTables(cell: string): string {
  if (!cell.includes('\n| --- |')) return cell;
  return cell
    .replace(/^\|(?: --- \|)+$/gm, '')
    .replace(/^\| (.*) \|$/gm, (_, row: string) => row.replaceAll(' | ', '; '));
}
