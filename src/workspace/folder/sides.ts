/* A flow has two sides, one in the library and one in the folder. This reads each into the same shape. */
import { isAtTop } from '../../adapters/folder/folder.ts';
import type { Entry } from '../../adapters/folder/reader.ts';
import { hexDigest } from '../../core/digest.ts';
import type { Flow } from '../../core/flow/types.ts';
import { canonical, sameJson } from '../../core/json.ts';
import { flows, loadDraft, restoreRecord, type FlowRecord } from '../../storage/flows.ts';
import { putNext } from '../../storage/table.ts';
import type { Stored, Transaction } from '../../storage/transaction.ts';
import { parseVersion, versionId, versions } from '../../storage/versions.ts';
import { withPositions } from '../layout/layout.ts';
import { numberOf } from '../library/incoming.ts';
import { asDraft, putDraft } from '../library/records.ts';
import { putVersion } from '../library/versions.ts';

export interface Side {
  draft: Flow;
  /** Oldest first. */
  versions: Flow[];
  published: boolean;
}

export function digestOf(text: string): string {
  return hexDigest(text, 12);
}

/** Changes whenever anything does that the folder holds of a flow. */
export function markOf({ stamp, published, trashedAt, versions: all }: FlowRecord): string {
  return trashedAt ? 'trashed' : `${stamp} ${published === true} ${all.map(({ version }) => version).join()}`;
}

const oldestFirst = (a: Flow, b: Flow): number => numberOf(a) - numberOf(b);

/** Undefined for a flow in the trash. Throws if any of it is damaged, so that no file is deleted for that. */
export async function librarySide(record: FlowRecord): Promise<Side | undefined> {
  const loaded = record.trashedAt ? undefined : await loadDraft(record.id);
  if (!loaded) return undefined;
  const all = (await versions.list(record.id)).map(parseVersion).sort(oldestFirst);
  return { draft: loaded.flow, versions: all, published: record.published === true && all.length > 0 };
}

export function draftEntry(entries: Entry[]): Entry | undefined {
  return entries.find(({ flow }) => !flow.published);
}

/** Undefined unless one of the files is at the top of the folder. Without a draft, the latest version stands in. */
export function folderSide(entries: Entry[]): Side | undefined {
  const all = entries
    .flatMap(({ flow }) => (flow.published ? { ...flow, version: numberOf(flow) } : []))
    .sort(oldestFirst);
  const draft = draftEntry(entries)?.flow ?? all.at(-1);
  if (!draft || !entries.some(({ path }) => isAtTop(path))) return undefined;
  return {
    draft: asDraft(draft),
    versions: all,
    published: all.length > 0 && !entries.some(({ file }) => file.unpublished),
  };
}

/**
 * A flow without the positions that were only laid out for it, because its file has none. They stay out of the file
 * until the user moves a card or adds one.
 */
export async function withoutLaidOut(flow: Flow, inFile: Flow | undefined): Promise<Flow> {
  const laidOut = inFile && (await withPositions(inFile));
  const placesIn = ({ nodes }: Flow): string => canonical(nodes.map(({ id, position }) => [id, position]));
  if (!inFile || !laidOut || laidOut === inFile || placesIn(laidOut) !== placesIn(flow)) return flow;
  return { ...flow, nodes: flow.nodes.map((node, index) => ({ ...node, position: inFile.nodes[index]?.position })) };
}

export function sameSides(mine: Side | undefined, theirs: Side | undefined): boolean {
  if (!mine || !theirs) return mine === theirs;
  // The order of a node's inputs is that of its output.
  const ordered = ({ nodes }: Flow): string => JSON.stringify(nodes.map(({ inputs, config }) => [inputs, config]));
  return sameJson(mine, theirs) && ordered(mine.draft) === ordered(theirs.draft);
}

/** Makes the library's side what `side` is, versions included. Without a side, the flow goes to the trash. */
export async function putSide(
  transaction: Transaction,
  side: Side | undefined,
  current: Stored<FlowRecord> | undefined,
  details: Partial<FlowRecord>,
): Promise<FlowRecord | undefined> {
  if (!side)
    return current && putNext(transaction(flows), { ...current, trashedAt: current.trashedAt ?? Date.now() }, current);
  const earlier = current ? restoreRecord(current).versions : [];
  await Promise.all(earlier.map(({ version }) => transaction(versions).delete(versionId(side.draft.id, version))));
  const listed = await Promise.all(side.versions.map((flow) => putVersion(transaction, flow, numberOf(flow))));
  for (const entry of listed) entry.at = earlier.find(({ version }) => version === entry.version)?.at ?? entry.at;
  return putDraft(
    transaction,
    side.draft,
    { versions: listed, published: side.published, trashedAt: undefined, ...details },
    current,
  );
}
