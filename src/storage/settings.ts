import * as z from 'zod/mini';
import { jsonObject } from '../core/flow/shape.ts';
import { Table } from './table.ts';

const name = z.string().check(z.minLength(1));
const count = z.optional(z.number());

const settingsItem = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('connection'),
    name,
    /** Published versions cannot be edited, so a renamed connection goes on answering to its earlier names. */
    formerNames: z.array(z.string()),
    baseURL: z.string(),
    /** It was saved without a key, so a key that is absent is not a lost one. */
    keyless: z.optional(z.boolean()),
    preset: z.optional(z.string()),
    model: z.optional(z.string()),
    api: z.optional(z.enum(['chat', 'responses', 'messages'])),
    maxRequests: count,
    maxRetries: count,
    idleTimeoutMs: count,
    body: z.optional(jsonObject),
  }),
  z.object({
    kind: z.literal('credential'),
    name,
    type: z.enum(['bearer', 'basic', 'header', 'query']),
    key: z.optional(z.string()),
    origins: z.array(z.string()),
  }),
  /** `name` is a model's. In US dollars for a million tokens. */
  z.object({
    kind: z.literal('price'),
    name,
    input: z.number(),
    output: z.number(),
    cachedInput: z.optional(z.number()),
  }),
  /** An empty `connection` chooses the demo model. */
  z.object({ kind: z.literal('default'), name: z.literal('model'), connection: z.string() }),
]);

/** One entry of the Settings dialog: a connection, a credential, a price or the choice of the default model. */
export type SettingsItem = z.infer<typeof settingsItem>;
export type SettingsItemOf<Kind extends SettingsItem['kind']> = Extract<SettingsItem, { kind: Kind }>;

/** Backups include this table, so nothing in it is secret. One record for each item, so that two tabs do not clash. */
export const settings = new Table<SettingsItem & { id: string }>('settings');

export function settingId({ kind, name }: Pick<SettingsItem, 'kind' | 'name'>): string {
  return `${kind} ${name}`;
}

/** Copies only the fields of the schema, so that a secret on the item is never stored with it. */
export function toRecord(item: SettingsItem): SettingsItem & { id: string } {
  return { ...settingsItem.parse(item), id: settingId(item) };
}

/** A damaged record is passed over. */
export async function listSettings(): Promise<SettingsItem[]> {
  return (await settings.list()).flatMap((record) => settingsItem.safeParse(record).data ?? []);
}
