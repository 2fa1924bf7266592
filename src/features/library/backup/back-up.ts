import { indexFile } from '../../../adapters/knowledge/indexed-file.ts';
import { fileVersion } from '../../../core/flow/schema.ts';
import type { Flow } from '../../../core/flow/types.ts';
import type { Json } from '../../../core/json.ts';
import { RepeatReader } from '../../../runtime/recording/repeats.ts';
import { writeBackup } from '../../../storage/backup.ts';
import type { TableName } from '../../../storage/database.ts';
import { draftText, listRecords, parseDraft, type DraftRecord } from '../../../storage/flows.ts';
import type { FileRecord } from '../../../storage/knowledge.ts';
import type { Keyed } from '../../../storage/transaction.ts';
import { parseVersion, type VersionRecord } from '../../../storage/versions.ts';
import { saveNow, unsavedFlows } from '../../../workspace/library/autosave.ts';
import { currentSettings } from '../../../workspace/settings/store.ts';
import {
  credentialNamer,
  placesInFlow,
  replaceInFlow,
  t,
  findPlaces,
  inRecord,
  keyOf,
  replacePlaces,
  type Place,
  askUser,
} from '../../secrets/index.ts';

/** The places in one record, and the record with some of them replaced. */
type Examined = { places: Place[]; without: (places: Place[]) => object };

/**
 * Everything but the stored secrets, with the edits that could not be saved in place of the stored drafts.
 * Only what the user chooses to replace differs from what is stored. Undefined if the user backed out.
 */
export async function backUp(choose = askUser): Promise<Blob | undefined> {
  await Promise.all([saveNow(), currentSettings()]);
  const names = new Map((await listRecords()).map(({ id, name }) => [id, name]));
  let asked = new Set<string>();
  let replaced = new Set<string>();
  // Another tab may write while the user decides, so each pass looks at what it really wrote.
  for (;;) {
    const found: Place[][] = [];
    const nameCredential = credentialNamer([]);
    const blob = await writeBackup(unsavedDrafts(), async (table, record) => {
      const { places, without } = examine(table, record, names.get(record.ownerId ?? record.id), nameCredential);
      found.push(places);
      const chosen = places.filter((place) => replaced.has(keyOf(place)));
      return chosen.length === 0 ? record : { ...without(chosen), id: record.id, ownerId: record.ownerId };
    });
    const places = found.flat();
    if (places.every((place) => asked.has(keyOf(place)))) return blob;
    const chosen = await choose(places, 'backup');
    if (!chosen) return undefined;
    if (chosen.length === 0 && replaced.size === 0) return blob;
    [asked, replaced] = [new Set(places.map(keyOf)), new Set(chosen.map(keyOf))];
  }
}

/** An edit that could not be opened again must not take the place of a draft that can. */
function unsavedDrafts(): DraftRecord[] {
  const edits = [...unsavedFlows].map(([id, flow]) => ({ id, text: draftText(flow) }));
  return edits.filter(({ text }) => readable(() => parseDraft(text)));
}

/** A damaged record is backed up as it is, and searched as plain data. */
function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const contents = {
  conversations: 'conversations',
  runs: 'history',
  traces: 'history',
  pins: 'pins',
  state: 'state',
  batches: 'batches',
  batchRows: 'batches',
  evaluations: 'evaluations',
  answers: 'evaluations',
  evaluationParts: 'evaluations',
} as const;

function examine(
  table: TableName,
  record: Keyed,
  owner: string | undefined,
  nameCredential: ReturnType<typeof credentialNamer>,
): Examined {
  const inFlow = (flow: Flow, store: (flow: Flow) => object): Examined => ({
    places: placesInFlow(flow, nameCredential),
    without: (places) => ({ ...record, ...store(replaceInFlow(flow, places)) }),
  });
  const inData = <T>(data: T, where: string, store: (data: T) => object, searched = data): Examined => ({
    places: findPlaces(searched, () => inRecord(owner, where)),
    without: (places) => ({ ...record, ...store(replacePlaces(data, places)) }),
  });
  const what = t(contents[table as keyof typeof contents] ?? 'library');
  const parsed = readable(() => {
    if (table === 'drafts')
      return inFlow(parseDraft((record as DraftRecord).text), (flow) => ({ text: draftText(flow) }));
    if (table === 'versions') return inFlow(parseVersion(record as VersionRecord), (flow) => ({ flow, fileVersion }));
    if (table === 'traces' || table === 'evaluationParts') {
      const lines = (record as DraftRecord).text.split('\n').map((line) => JSON.parse(line) as Json);
      // A secret that only a later key gives away is also found, and replaced, where it was first written.
      const repeats = new RepeatReader();
      const searched = lines.map((line) => repeats.withShortRepeats(line));
      return inData(lines, what, (clean) => ({ text: clean.map((line) => JSON.stringify(line)).join('\n') }), searched);
    }
    if (table !== 'knowledgeFiles') return undefined;
    // The index holds a document's words, so it is made again.
    const { file } = record as FileRecord;
    return inData(file.chunks, t('document', { name: file.name }), (chunks) => ({
      file: { ...file, ...indexFile(file.name, chunks), readerVersion: file.readerVersion },
    }));
  });
  return parsed ?? inData(record, what, (clean) => clean);
}
