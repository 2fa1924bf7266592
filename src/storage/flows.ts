import * as z from 'zod/mini';
import { restoreFile } from '../core/flow/restore.ts';
import { fileVersion } from '../core/flow/schema.ts';
import type { Flow, FlowNode } from '../core/flow/types.ts';
import { Table, type Stored } from './table.ts';
import { read } from './transaction.ts';

const calls = z.catch(z.array(z.object({ id: z.string(), version: z.optional(z.number()) })), []);

// A damaged field takes a safe value, so that the flow stays in the library.
const flowRecord = z.object({
  id: z.string(),
  name: z.catch(z.string(), '?'),
  updatedAt: z.catch(z.number(), 0),
  /** Changes with every write of the draft. */
  stamp: z.catch(z.string(), ''),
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
  const [record, draft] = await read(['flows', 'drafts'], (transaction) =>
    Promise.all([transaction(flows).get(id), transaction(drafts).get(id)]),
  );
  return record && { flow: { ...parseDraft(draft?.text), id }, record: restoreRecord(record) };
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
