import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { sameJson } from '../../core/json.ts';
import { nodeResources, withResources } from '../../nodes/resources.ts';
import { parseDraft, readDraftText, type FlowRecord } from '../../storage/flows.ts';
import type { Transaction } from '../../storage/transaction.ts';
import { parseVersion, versionId, versions } from '../../storage/versions.ts';
import { asDraft, putDraft, sameBehaviour } from './records.ts';
import { putVersion } from './versions.ts';

/** What a file or a backup holds under one id. */
export interface Incoming {
  id: string;
  draft?: Flow;
  /** Oldest first. */
  published: Flow[];
}

export const numberOf = ({ version = 1 }: Flow): number => version;

export function groupById(file: FlowFile): Incoming[] {
  const groups = new Map<string, Incoming>();
  for (const flow of file.flows) {
    const group = groups.get(flow.id) ?? { id: flow.id, published: [] };
    groups.set(flow.id, group);
    if (flow.published) group.published.push(flow);
    else group.draft = flow;
  }
  for (const { published } of groups.values()) published.sort((a, b) => numberOf(a) - numberOf(b));
  return [...groups.values()];
}

/** Every id that a local flow calls, whether or not such a flow exists. */
export function calledIds(records: FlowRecord[]): Set<string> {
  const calls = records.flatMap((record) => [record, ...record.versions].flatMap(({ calls }) => calls));
  return new Set(calls.map(({ id }) => id));
}

/** A check that throws, because the stored flow is damaged, counts as false. */
async function holds(check: () => Promise<boolean>): Promise<boolean> {
  return check().catch(() => false);
}

export function hasDraft(transaction: Transaction, draft: Flow): Promise<boolean> {
  return holds(async () => sameJson(parseDraft(await readDraftText(transaction, draft.id)), asDraft(draft)));
}

export async function hasVersions(transaction: Transaction, published: Flow[]): Promise<boolean> {
  const has = (flow: Flow): Promise<boolean> =>
    holds(async () => {
      const stored = await transaction(versions).get(versionId(flow.id, numberOf(flow)));
      return stored !== undefined && sameBehaviour(parseVersion(stored), flow);
    });
  return (await Promise.all(published.map(has))).every(Boolean);
}

/** The number under which one of the `stored` versions is this flow: its own if possible, else the latest. */
export async function findVersion(
  transaction: Transaction,
  flow: Flow,
  stored: FlowRecord['versions'],
): Promise<number | undefined> {
  const numbers = stored.map(({ version }) => version).reverse();
  for (const version of numbers.includes(numberOf(flow)) ? [numberOf(flow), ...numbers] : numbers)
    if (await hasVersions(transaction, [{ ...flow, version }])) return version;
  return undefined;
}

/** Writes a flow that is new to the library. One that came only as published versions gets the latest as its draft. */
export async function putIncoming(
  transaction: Transaction,
  { draft, published }: Incoming,
  adapt: (flow: Flow) => Flow,
  details: Partial<FlowRecord>,
): Promise<void> {
  const entries = await Promise.all(published.map((flow) => putVersion(transaction, adapt(flow), numberOf(flow))));
  const dates = new Map(details.versions?.map(({ version, at }) => [version, at]));
  const dated = entries.map((entry) => ({ ...entry, at: dates.get(entry.version) ?? entry.at }));
  const record = { ...details, published: entries.length > 0 && details.published !== false, versions: dated };
  await putDraft(transaction, asDraft(adapt(draft ?? published.at(-1)!)), record);
}

/** The flow, calling the subflows in `ids` by their new ids, and the versions in `numbers` by their new numbers. */
export function repointCalls(
  flow: Flow,
  ids: ReadonlyMap<string, string>,
  numbers?: ReadonlyMap<string, number>,
): Flow {
  const nodes = flow.nodes.map((node) => {
    const call = nodeResources(node).subflow;
    if (!call) return node;
    const subflow = ids.get(call.id);
    const version = call.version && numbers?.get(versionId(call.id, call.version));
    return withResources(node, { ...(subflow && { subflow }), ...(version && { version }) });
  });
  return { ...flow, nodes };
}
