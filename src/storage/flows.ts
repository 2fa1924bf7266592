import * as z from 'zod/mini';
import { restoreFile } from '../core/flow/restore.ts';
import { fileVersion } from '../core/flow/schema.ts';
import type { Flow, FlowNode } from '../core/flow/types.ts';
import { newId } from '../core/new-id.ts';
import { tableNames } from './database.ts';
import { holdLoosely } from './file-holds.ts';
import { Table, deleteWithOwned } from './table.ts';
import { type Stored, read, type Transaction, write } from './transaction.ts';

const calls = z.catch(z.array(z.object({ id: z.string(), version: z.optional(z.number()) })), []);

// A damaged field takes a safe value, so that the flow stays in the library.
const flowRecord = z.object({
  id: z.string(),
  name: z.catch(z.string(), '?'),
  updatedAt: z.catch(z.number(), 0),
  /** Changes with every write of the draft. */
  stamp: z.catch(z.string(), ''),
  /** Changes with every write of its saved tests or its evaluation. */
  testsStamp: z.catch(z.optional(z.string()), undefined),
  /** The subflows that the draft calls. */
  calls,
  /** Oldest first. They outlast unpublishing, so that no number is ever given twice. */
  versions: z.catch(z.array(z.object({ version: z.int(), at: z.number(), calls })), []),
  published: z.catch(z.optional(z.boolean()), false),
  folder: z.catch(z.optional(z.string()), undefined),
  trashedAt: z.catch(z.optional(z.number()), undefined),
  /** It came from outside, and the user has yet to agree to run it. */
  untrusted: z.catch(z.optional(z.boolean()), true),
  revision: z.catch(z.number(), 0),
});

/** What the library knows of a flow without reading it. */
export type FlowRecord = Omit<z.infer<typeof flowRecord>, 'revision'>;

/** A flow as the text of a file, which is far quicker to store than its objects and carries its format's version. */
export interface DraftRecord {
  id: string;
  text: string;
}

export const flows = new Table<FlowRecord>('flows');
export const drafts = new Table<DraftRecord>('drafts');
/** A draft's tests (`text`) and evaluation, as JSON text. They can be megabytes, so other edits do not write them. */
export const savedTests = new Table<{ id: string; text?: string; evaluation?: string }>('tests');
export const draftTables = ['flows', 'drafts', 'tests'] as const;

const testsStamps = new WeakMap<object, string>();

/**
 * An id for a flow's tests and evaluation, which stays the same until they are edited. It tells a save whether to write them.
 */
export function stampOfTests({ tests, evaluation }: Flow): string | undefined {
  const stamps = [tests, evaluation].map((part) => {
    if (!part) return '';
    const stamp = (Object.isFrozen(part) && testsStamps.get(part)) || `${fileVersion} ${newId()}`;
    testsStamps.set(part, stamp);
    return stamp;
  });
  return tests || evaluation ? stamps.join() : undefined;
}

/** The text of a flow file: the draft with its tests and evaluation. A draft of version 1 holds its tests itself. */
export async function readDraftText(transaction: Transaction, id: string): Promise<string | undefined> {
  const [draft, tests] = await Promise.all([transaction(drafts).get(id), transaction(savedTests).get(id)]);
  if (!draft || !tests) return draft?.text;
  const parts = [tests.text && `,"tests":${tests.text}`, tests.evaluation && `,"evaluation":${tests.evaluation}`];
  return `${draft.text.slice(0, -'}]}'.length)}${parts.join('')}}]}`;
}

export function restoreRecord(record: unknown): Stored<FlowRecord> {
  return flowRecord.parse(record);
}

export async function findRecord(id: string): Promise<Stored<FlowRecord> | undefined> {
  const record = await flows.get(id);
  return record && restoreRecord(record);
}

/** Every flow, those in the trash too, the latest edited first. */
export async function listRecords(): Promise<Stored<FlowRecord>[]> {
  const records = (await flows.list()).filter(({ id }) => typeof id === 'string');
  return records.map(restoreRecord).sort((a, b) => b.updatedAt - a.updatedAt);
}

export function isPublished({ published, trashedAt }: FlowRecord): boolean {
  return published === true && !trashedAt;
}

/** Throws if the draft is damaged. */
export async function loadDraft(id: string): Promise<{ flow: Flow; record: FlowRecord } | undefined> {
  const [stored, text] = await read(draftTables, (transaction) =>
    Promise.all([transaction(flows).get(id), readDraftText(transaction, id)]),
  );
  if (!stored) return undefined;
  // Undo can bring back a default or a test that was deleted.
  if (text?.includes('"mediaType')) holdLoosely(text);
  const [flow, record] = [{ ...parseDraft(text), id }, restoreRecord(stored)];
  // Tests in an older format have just been migrated, and must be written with the next edit.
  for (const [index, stamp] of (record.testsStamp?.split(',') ?? []).entries()) {
    const part = [flow.tests, flow.evaluation][index];
    if (part && stamp.startsWith(`${fileVersion} `)) testsStamps.set(part, stamp);
  }
  return { flow, record };
}

export function parseDraft(text = ''): Flow {
  return restoreFile(JSON.parse(text)).flows[0];
}

const nodeTexts = new WeakMap<FlowNode, string>();

/** An edit leaves most nodes the same frozen objects, so only the changed ones are serialised again. */
export function draftText({ nodes, ...rest }: Flow): string {
  const texts = nodes.map((node) => {
    const text = nodeTexts.get(node) ?? JSON.stringify(node);
    if (Object.isFrozen(node)) nodeTexts.set(node, text);
    return text;
  });
  const flow = `${JSON.stringify(rest).slice(0, -1)},"nodes":[${texts.join()}]}`;
  return `{"format":"tabloom","version":${fileVersion},"flows":[${flow}]}`;
}

export async function isUntrusted(id: string): Promise<boolean> {
  return (await findRecord(id))?.untrusted === true;
}

/** Deletes flows with all that belongs to them, and gives their ids. One that another tab took out of the trash stays. */
export function deleteTrashed(ids: string[]): Promise<string[]> {
  return write(tableNames, async (transaction) => {
    const deleted: string[] = [];
    for (const id of ids) {
      if (!(await transaction(flows).get(id))?.trashedAt) continue;
      await Promise.all(draftTables.map((name) => deleteWithOwned(transaction, name, id)));
      deleted.push(id);
    }
    return deleted;
  });
}
