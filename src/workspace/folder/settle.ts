/* The user's answers to what a pass could not decide. They change the library and the links, and the next pass writes. */
import { errors } from '../../adapters/folder/errors.ts';
import { FlowError } from '../../core/failure.ts';
import { unpackFiles } from '../../core/files/carry.ts';
import { sameJson } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { pageFiles } from '../../storage/files.ts';
import { flows, restoreRecord, type FlowRecord } from '../../storage/flows.ts';
import { links } from '../../storage/links.ts';
import { putNext } from '../../storage/table.ts';
import { announce, write, type Stored, type Transaction } from '../../storage/transaction.ts';
import { withPositions } from '../layout/layout.ts';
import { saveNow } from '../library/autosave.ts';
import { numberOf } from '../library/incoming.ts';
import { t } from '../library/messages.ts';
import { flowTables } from '../library/records.ts';
import { digestOf, markOf, putSide, type Side } from './sides.ts';
import { exclusively, type Conflict, type Suspicion } from './sync.ts';

/** Throws if the flow is no longer what the user was asked about. */
async function answer(
  { id, mark }: Conflict | Suspicion,
  work: (transaction: Transaction, record: Stored<FlowRecord>) => Promise<unknown>,
): Promise<void> {
  await saveNow();
  await exclusively(() =>
    write([...flowTables, 'links'], async (transaction) => {
      const stored = await transaction(flows).get(id);
      const record = stored && restoreRecord(stored);
      if (!record || markOf(record) !== mark) throw new FlowError(errors.outdated());
      await work(transaction, record);
    }),
  );
  announce('versions', []);
}

/**
 * The folder's versions, then those that were published here meanwhile. One whose number the folder has given to another
 * takes the next that is free.
 */
export function mergedVersions({ mine, theirs, link }: Conflict): {
  versions: Side['versions'];
  moved: [number, number][];
} {
  if (!mine || !theirs) return { versions: (mine ?? theirs)?.versions ?? [], moved: [] };
  const versions = [...theirs.versions];
  const moved: [number, number][] = [];
  for (const flow of mine.versions) {
    if (link?.versions.includes(numberOf(flow)) || versions.some((other) => sameJson(other, flow))) continue;
    const version = Math.max(numberOf(flow), ...versions.map((other) => numberOf(other) + 1));
    if (version !== numberOf(flow)) moved.push([numberOf(flow), version]);
    versions.push({ ...flow, version });
  }
  return { versions, moved };
}

/** The side that is not kept becomes a flow of its own: in the trash, or with `both` in the library. */
export async function settleConflict(
  conflict: Conflict,
  keep: 'mine' | 'theirs' | 'both',
  folder: string,
): Promise<void> {
  const { id, mine, theirs, contents, files, link } = conflict;
  await unpackFiles(pageFiles, contents);
  const [kept, other] = keep === 'mine' ? [mine, theirs] : [theirs, mine];
  const { versions } = mergedVersions(conflict);
  const published = versions.length > 0 && (kept?.published === true || versions.length > (kept?.versions.length ?? 0));
  const side = kept && { draft: await withPositions(kept.draft), versions, published };
  await answer(conflict, async (transaction, record) => {
    if (kept && other) {
      const name = t(keep === 'mine' ? 'fromFolderName' : 'conflictName', { name: other.draft.name });
      const copy = { draft: { ...other.draft, id: newId(), name }, versions: [], published: false };
      const details = {
        untrusted: keep === 'mine' || record.untrusted,
        trashedAt: keep === 'both' ? undefined : Date.now(),
      };
      await putSide(transaction, copy, undefined, details);
    }
    // A deletion that is kept leaves the other side in the trash.
    const trashed = !kept && theirs && { trashedAt: Date.now() };
    const isForeign = keep !== 'mine' || trashed || !sameJson(versions, mine?.versions);
    await putSide(transaction, trashed ? theirs : side, record, { ...(isForeign && { untrusted: true }), ...trashed });
    await putNext(transaction(links), { id, folder, files, mark: '', versions: [], kept: link?.kept });
  });
}

/** `side` is the flow with some of its suspects replaced, if any were. The `kept` values may be written. */
export function settleSecrets(suspicion: Suspicion, side: Side | undefined, kept: string[]): Promise<void> {
  return answer(suspicion, async (transaction, record) => {
    if (side) await putSide(transaction, side, record, {});
    const link = await transaction(links).get(record.id);
    if (link) await putNext(transaction(links), { ...link, kept: [...(link.kept ?? []), ...kept.map(digestOf)] }, link);
  });
}
