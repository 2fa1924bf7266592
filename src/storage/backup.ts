import * as z from 'zod/mini';
import { fromBase64, toBase64 } from '../core/base64.ts';
import { FlowError } from '../core/failure.ts';
import { idOf } from '../core/files/keep.ts';
import { isObject, tryParseJson, type Path } from '../core/json.ts';
import { databaseVersion, tableNames, type TableName } from './database.ts';
import { errors } from './errors.ts';
import { fileIdsIn } from './file-holds.ts';
import { contents, type ContentRecord } from './files.ts';
import { drafts, draftTables, readDraftText, type DraftRecord } from './flows.ts';
import { Table } from './table.ts';
import { type Keyed, type Stored, read } from './transaction.ts';

/*
 * A backup is JSON Lines, so that no string as large as the library is ever built: a header, a line for each record,
 * and a last line that counts them, without which the file was cut off.
 */
const format = 'tabloom-backup';
const headerStart = `{"format":"${format}"`;

/**
 * Saved tests travel inside their drafts. A waiting run stays behind, or a restored copy could go on a second time. So
 * does what is known of this machine's folders.
 */
const leftOut = ['secrets', 'tests', 'waiting', 'checkpoints', 'links', 'folders'] as const;
export const backedUpTables = tableNames.filter(
  (name): name is Exclude<TableName, (typeof leftOut)[number]> => !leftOut.some((each) => each === name),
);

export type Backup = Record<(typeof backedUpTables)[number], Stored<Keyed>[]>;

const arrayTypes = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
};

const entrySchema = z.object({
  table: z.enum(backedUpTables),
  record: z.custom<Stored<Keyed>>((record) => isObject(record) && typeof record.id === 'string'),
  /** Typed arrays travel beside the record, which holds null in their places. */
  arrays: z.optional(
    z.array(
      z.object({
        path: z.array(z.string()),
        type: z.enum(Object.keys(arrayTypes) as (keyof typeof arrayTypes)[]),
        base64: z.string(),
      }),
    ),
  ),
});

type PackedArray = { path: Path; type: string; base64: string };

/** `clean` gets each record and gives what may leave the browser. `unsaved` drafts stand in for, or join, those stored. */
export async function writeBackup(
  unsaved: DraftRecord[],
  clean: (table: TableName, record: Keyed) => Promise<Keyed>,
): Promise<Blob> {
  const parts: BlobPart[] = [`${headerStart},"version":${databaseVersion}}\n`];
  let count = 0;
  const fileIds = new Set<string>();
  for (const table of backedUpTables.filter((name) => name !== contents.name)) {
    const lines: string[] = [];
    for await (const stored of table === 'drafts' ? wholeDrafts(unsaved) : await new Table(table).list())
      lines.push(lineOf(table, await clean(table, stored)));
    for (const id of lines.flatMap(fileIdsIn)) fileIds.add(id);
    count += lines.length;
    parts.push(new Blob(lines));
  }
  // Only files that the backup refers to: one that awaits the sweep is something that the user has deleted.
  for (const id of await contents.ids()) {
    const record = fileIds.has(id) && (await contents.get(id));
    if (!record) continue;
    count++;
    parts.push(new Blob([lineOf(contents.name, record)]));
  }
  return new Blob([...parts, `${JSON.stringify({ count })}\n`]);
}

function lineOf(table: TableName, record: Keyed): string {
  const arrays: PackedArray[] = [];
  takeArrays(record, [], arrays);
  return `${JSON.stringify({ table, record, arrays: arrays.length > 0 ? arrays : undefined })}\n`;
}

async function* wholeDrafts(unsaved: DraftRecord[]): AsyncGenerator<Keyed & { text?: string }> {
  yield* unsaved;
  for (const draft of await drafts.list())
    if (!unsaved.some(({ id }) => id === draft.id))
      yield { ...draft, text: await read(draftTables, (transaction) => readDraftText(transaction, draft.id)) };
}

function takeArrays(value: object, path: Path, taken: PackedArray[]): void {
  for (const [key, part] of Object.entries(value) as [string, unknown][]) {
    if (ArrayBuffer.isView(part)) {
      const base64 = toBase64(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
      taken.push({ path: [...path, key], type: part.constructor.name, base64 });
      Reflect.set(value, key, null);
    } else if (typeof part === 'object' && part) takeArrays(part, [...path, key], taken);
  }
}

export async function isBackup(blob: Blob): Promise<boolean> {
  return (await blob.slice(0, 64).text()).startsWith(headerStart);
}

/** Reads the whole file, or throws with the line at fault. Records of every version are valid as they stand. */
export async function readBackup(blob: Blob): Promise<Backup> {
  if (!(await isBackup(blob))) throw new FlowError(errors.notBackup());
  const backup = Object.fromEntries(backedUpTables.map((table) => [table, []])) as unknown as Backup;
  let line = 0;
  for await (const { text, isLast } of linesOf(blob)) {
    const data = tryParseJson(text);
    line++;
    if (!isObject(data))
      throw new FlowError(isLast ? errors.truncatedBackup({ line }) : errors.damagedBackup({ line }));
    if (line === 1) {
      const { version } = data;
      if (typeof version !== 'number') throw new FlowError(errors.damagedBackup({ line }));
      if (version > databaseVersion) throw new FlowError(errors.newerBackup({ version, known: databaseVersion }));
    } else if (data.count === line - 2) return backup;
    else if (!(await addEntry(backup, data))) throw new FlowError(errors.damagedBackup({ line }));
  }
  throw new FlowError(errors.truncatedBackup({ line }));
}

async function addEntry(backup: Backup, data: unknown): Promise<boolean> {
  try {
    const { table, record, arrays = [] } = entrySchema.parse(data);
    for (const { path, type, base64 } of arrays) {
      const key = path.pop();
      const holder = path.reduce<object>((part, key) => ownValue(part, key) as object, record);
      if (key === undefined || ownValue(holder, key) !== null) return false;
      Reflect.set(holder, key, new arrayTypes[type](fromBase64(base64).buffer));
    }
    if (!isFiled(table, record) || (table === contents.name && !(await isIntact(record)))) return false;
    backup[table].push(record);
    return true;
  } catch {
    return false;
  }
}

/** Whether a record says what it belongs to, where restoring depends on that. */
function isFiled(table: TableName, { id, ownerId }: Keyed): boolean {
  if (table === 'knowledgeFiles') return Array.isArray(tryParseJson(id));
  return table !== 'versions' || typeof ownerId === 'string';
}

/** Or a backup could put other content in the place of a file that the user adds later. */
async function isIntact({ id, bytes }: Partial<ContentRecord>): Promise<boolean> {
  return bytes instanceof Uint8Array && (await idOf(new Blob([bytes]))) === id;
}

function ownValue(holder: object, key: string | number): unknown {
  return Object.getOwnPropertyDescriptor(holder, key)?.value;
}

async function* linesOf(blob: Blob): AsyncGenerator<{ text: string; isLast?: boolean }> {
  const reader = blob.stream().pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  for (let next; !(next = await reader.read()).done;) {
    const [first, ...others] = next.value.split('\n');
    text += first;
    for (const other of others) {
      yield { text };
      text = other;
    }
  }
  if (text) yield { text, isLast: true };
}
