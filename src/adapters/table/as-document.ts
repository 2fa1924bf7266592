import { isObject, toText, tryParseJson, type Json, type JsonObject } from '../../core/json.ts';
import type { Reading } from '../documents/document.ts';
import { markdownTable } from '../documents/markdown.ts';
import { readDelimited } from './delimited.ts';
import { readJsonRows } from './json-rows.ts';
import { freeName, isGrid, type Row, type Table } from './table.ts';

/** A batch's limit on rows does not apply: a document is limited by its size. */
function keep({ rows }: Table, row: Row): void {
  rows.push(row);
}

export function readCsv(text: string, file: string): Reading {
  return readingOf(readDelimited(text, file, [], keep));
}

/** A list of objects, or JSON Lines, is a table. Other JSON stays as it is written. */
export function readJson(text: string, file: string): Reading {
  const value = tryParseJson(text);
  if (value === undefined || (Array.isArray(value) && value.length > 0 && value.every(isObject)))
    return readingOf(readJsonRows(text, file, keep));
  return { sections: [{ text: `\`\`\`json\n${text.trim()}\n\`\`\`` }], unread: [] };
}

/** Each visible sheet under its name. If several have rows, each row names its own under `sheet`. */
export async function readXlsx(file: File): Promise<Reading> {
  const sheets = await (await import('./workbook.ts')).readWorkbook(file);
  const tables = sheets.flatMap(({ hidden, toTable }) => (hidden ? [] : toTable([], keep)));
  const { overlays, hasCellPictures } = await (await import('../documents/office/sheets.ts')).readOverlays(file);
  const withRows = tables.filter(({ rows }) => rows.length > 0);
  const names = new Set([...overlays, ...tables].map(({ sheet }) => sheet));
  const uncalculated = tables.filter(({ rows }) => rows.some((row) => row.uncalculated));
  return {
    sections: [...names].flatMap((sheet) => {
      const { texts = [] } = overlays.find((each) => each.sheet === sheet) ?? {};
      const table = tables.find((each) => each.sheet === sheet);
      if (!table && texts.length === 0) return [];
      return { text: [table ? markdownOf(table) : `## ${sheet}`, ...texts].join('\n\n') };
    }),
    rows: withRows.flatMap((table) => objectsOf(table, withRows.length > 1 ? { sheet: table.sheet ?? '' } : {})),
    unread: [
      ...sheets.flatMap(({ name, hidden }) => (hidden ? { what: 'hiddenSheet' as const, sheet: name } : [])),
      ...uncalculated.map(({ sheet }) => ({ what: 'formula' as const, sheet })),
      ...overlays.flatMap(({ unread }) => unread),
      ...(hasCellPictures ? [{ what: 'picture' as const }] : []),
    ],
  };
}

function readingOf(table: Table): Reading {
  return { sections: [{ text: markdownOf(table) }], rows: objectsOf(table), unread: [] };
}

/** With a nameless column for each cell that a row has beyond the header. */
function allColumns({ columns, rows }: Table): string[] {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), columns.length);
  return Array.from({ length: width }, (_, column) => columns[column] ?? '');
}

function markdownOf(table: Table): string {
  const columns = allColumns(table);
  const body = table.rows.map(({ cells, spellings }) =>
    columns.map((_name, column) => spellings?.[column] ?? toText(cells[column])),
  );
  return [table.sheet && `## ${table.sheet}`, ...table.titles, markdownTable([columns, ...body])]
    .filter(Boolean)
    .join('\n\n');
}

function objectsOf(table: Table, shared: JsonObject = {}): JsonObject[] {
  const taken = new Set(Object.keys(shared));
  const keys = allColumns(table).map((name, column) => freeName(name || `Column ${column + 1}`, taken));
  const blank = isGrid(table) ? '' : null;
  const first = Object.entries<Json>(shared);
  return table.rows.map(({ cells }) =>
    Object.fromEntries(first.concat(keys.map((key, column) => [key, cells[column] ?? blank]))),
  );
}
