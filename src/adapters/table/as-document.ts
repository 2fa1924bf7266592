import { FlowError, type Failure } from '../../core/failure.ts';
import { isObject, toText, tryParseJson, type JsonObject } from '../../core/json.ts';
import { readDelimited } from './delimited.ts';
import { errors } from './errors.ts';
import { readJsonRows } from './json-rows.ts';
import { freeName, isGrid, type Row, type Table } from './table.ts';

/** A file of tables as the document reader gives it. */
export interface TableDocument {
  markdown: string;
  /** A table for each sheet, or the file's one table. A row's keys are the names of the columns. */
  tables: { name?: string; rows: JsonObject[] }[];
  leftOut: Failure[];
}

/** A batch's limit on rows does not apply: a document is limited by its size. */
function keep({ rows }: Table, row: Row): void {
  rows.push(row);
}

export function delimitedDocument(text: string, file: string): TableDocument {
  return documentOf([readDelimited(text, file, [], keep)]);
}

/** A list of objects, or JSON Lines, is a table. Other JSON stays as it is written. */
export function jsonDocument(text: string, file: string): TableDocument {
  const value = tryParseJson(text);
  if (value === undefined || (Array.isArray(value) && value.length > 0 && value.every(isObject)))
    return documentOf([readJsonRows(text, file, keep)]);
  return { markdown: `\`\`\`json\n${text.trim()}\n\`\`\``, tables: [], leftOut: [] };
}

/** Each visible sheet under its name. */
export async function workbookDocument(bytes: Uint8Array, file: string): Promise<TableDocument> {
  const sheets = await (await import('./workbook.ts')).readWorkbook(bytes, file);
  const tables = sheets.flatMap(({ hidden, toTable }) => (hidden ? [] : toTable([], keep)));
  const hidden = sheets.flatMap(({ name, hidden }) => (hidden ? errors.hiddenSheet({ sheet: name }) : []));
  if (tables.length === 0 && hidden[0]) throw new FlowError(hidden[0]);
  const uncalculated = tables.flatMap(({ sheet = '', rows }) => {
    const row = rows.find((each) => each.uncalculated);
    return row ? errors.uncalculatedSheet({ sheet, row: row.number }) : [];
  });
  return { ...documentOf(tables), leftOut: [...hidden, ...uncalculated] };
}

function documentOf(tables: Table[]): TableDocument {
  return {
    markdown: tables.map(markdownOf).join('\n\n'),
    tables: tables.map((table) => ({ ...(table.sheet && { name: table.sheet }), rows: objectsOf(table) })),
    leftOut: [],
  };
}

/** With a nameless column for each cell that a row has beyond the header. */
function allColumns({ columns, rows }: Table): string[] {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), columns.length);
  return Array.from({ length: width }, (_, column) => columns[column] ?? '');
}

function markdownOf(table: Table): string {
  const columns = allColumns(table);
  const line = (texts: string[]): string =>
    `| ${texts.map((text) => text.trim().replaceAll('|', '\\|').replaceAll('\n', '<br>')).join(' | ')} |`;
  const body = table.rows.map(({ cells, spellings }) =>
    line(columns.map((_name, column) => spellings?.[column] ?? toText(cells[column]))),
  );
  const lines = columns.length > 0 ? [line(columns), line(columns.map(() => '---')), ...body] : [];
  return [table.sheet && `## ${table.sheet}`, ...table.titles, lines.join('\n')].filter(Boolean).join('\n\n');
}

function objectsOf(table: Table): JsonObject[] {
  const taken = new Set<string>();
  const keys = allColumns(table).map((name, column) => freeName(name || `Column ${column + 1}`, taken));
  const blank = isGrid(table) ? '' : null;
  return table.rows.map(({ cells }) => Object.fromEntries(keys.map((key, column) => [key, cells[column] ?? blank])));
}
