import type { Flow } from '../../core/flow/types.ts';
import { flows, isPublished, parseDraft, readDraftText, type FlowRecord } from '../../storage/flows.ts';
import { putNext } from '../../storage/table.ts';
import type { Stored, Transaction } from '../../storage/transaction.ts';
import { versionId } from '../../storage/versions.ts';
import { findVersion, numberOf, type Incoming } from './incoming.ts';
import { asDraft, putDraft } from './records.ts';
import { nextVersion, putVersion } from './versions.ts';

interface Options {
  repoint: (flow: Flow) => Flow;
  /** Gains the local number of each of the file's versions, by `versionId`. */
  numbers: Map<string, number>;
  /** The file calls whichever version is the latest. */
  unpinned: boolean;
  untrusted: boolean;
}

/** Brings a local flow to its state in a file. Published versions never change, so those that differ are added. */
export async function updateFlow(
  transaction: Transaction,
  record: Stored<FlowRecord>,
  { id, draft, published }: Incoming,
  { repoint, numbers, unpinned, untrusted }: Options,
): Promise<void> {
  const versions = [...record.versions];
  for (const incoming of published) {
    const flow = repoint(incoming);
    const mustBeLatest = incoming === published.at(-1) && (unpinned || versions.length > record.versions.length);
    let number = await findVersion(transaction, flow, mustBeLatest ? versions.slice(-1) : versions);
    if (number === undefined) {
      number = Math.max(numberOf(flow), await nextVersion(transaction, id));
      versions.push(await putVersion(transaction, flow, number));
    }
    numbers.set(versionId(id, numberOf(flow)), number);
  }

  const gained = versions.length > record.versions.length;
  if (!draft && !gained && isPublished(record)) return;
  const details = { versions, untrusted, trashedAt: undefined, published: record.published || published.length > 0 };
  let next = draft;
  if (!next && gained) {
    // A subflow's draft follows only if it holds no unpublished work.
    const own = parseDraft(await readDraftText(transaction, id));
    if (await findVersion(transaction, own, record.versions.slice(-1)))
      next = { ...published.at(-1)!, tests: own.tests, evaluation: own.evaluation };
  }
  if (next) await putDraft(transaction, asDraft(repoint(next)), details, record);
  else await putNext(transaction(flows), { ...record, ...details }, record);
}
