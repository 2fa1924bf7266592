/*
 * Keeps the library and a folder alike. The library stays what the editor reads and saves to. A pass compares each side
 * of a flow with its link: if one has changed the other follows, and if both have, the user decides.
 */
import { errors } from '../../adapters/folder/errors.ts';
import { schemaPath, type Folder } from '../../adapters/folder/folder.ts';
import { FolderReader, type Entry } from '../../adapters/folder/reader.ts';
import { findSuspects } from '../../adapters/secrets/suspects.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import { unpackFiles } from '../../core/files/carry.ts';
import type { FileTable } from '../../core/files/file.ts';
import { sameJson } from '../../core/json.ts';
import { pageFiles } from '../../storage/files.ts';
import { flows, listRecords, restoreRecord, type FlowRecord } from '../../storage/flows.ts';
import { links, type Link } from '../../storage/links.ts';
import { putNext } from '../../storage/table.ts';
import { announce, write } from '../../storage/transaction.ts';
import { withPositions } from '../layout/layout.ts';
import { numberOf } from '../library/incoming.ts';
import { flowTables } from '../library/records.ts';
import { currentSettings } from '../settings/store.ts';
import { storedSecrets } from '../settings/stored-secrets.ts';
import { digestOf, folderSide, librarySide, markOf, putSide, sameSides, withoutLaidOut, type Side } from './sides.ts';
import { survey } from './survey.ts';

/** `mark` is that of the record that `mine` was read from. A missing side was deleted. */
type Held = { id: string; name: string; mark: string };
export type Conflict = Held & {
  type: 'conflict';
  path: string;
  mine?: Side;
  theirs?: Side;
  /** The bytes of the files that `theirs` refers to. */
  contents: FileTable;
  files: Link['files'];
  link?: Link;
};
/** `values` look like secrets, and are not in the folder yet. */
export type Suspicion = Held & { type: 'secret'; mine: Side; values: Set<string> };
export type Issue = Conflict | Suspicion | { type: 'fault'; id?: string; failure: Failure };

/** A link to store, if the record is still as it was seen. With `take`, the library first follows the folder. */
type Step = { link: Link; seen: string | undefined; take?: { side: Side | undefined } };

let queue: Promise<unknown> = Promise.resolve();

/** Every tab syncs, one at a time. */
export function exclusively<T>(work: () => Promise<T>): Promise<T> {
  const locks = globalThis.navigator?.locks;
  const result = queue.then(() => (locks ? (locks.request('tabloom.folder', work) as Promise<T>) : work()));
  queue = result.catch(() => undefined);
  return result;
}

const digestsOf = (files: Link['files']): string =>
  Object.values(files)
    .map(({ digest }) => digest)
    .sort()
    .join();

export class FolderSync {
  private readonly reader: FolderReader;
  /** Flows that the user has asked to put in the folder. */
  private readonly invited = new Set<string>();
  private passed: { listing: object; issues: Issue[] } | undefined;
  private isStale = true;
  /** Whether the last pass left new files for the next. */
  hasMore = false;

  /** A flow that is made, edited or published after `since` joins the folder. Older ones stay out until they are added. */
  constructor(
    readonly folder: Folder,
    private readonly since: number,
  ) {
    this.reader = new FolderReader(folder);
  }

  /** Call when the library has changed. */
  touch(): void {
    this.isStale = true;
  }

  add(ids: string[]): void {
    for (const id of ids) this.invited.add(id);
    this.touch();
  }

  /** Gives what needs the user, as the same list while nothing changes. Throws if the folder is out of reach. */
  pass(): Promise<Issue[]> {
    return exclusively(async () => {
      this.hasMore = false;
      await this.reader.refresh();
      const { listing } = this.reader;
      if (!this.isStale && this.passed?.listing === listing) return this.passed.issues;
      [this.isStale, this.passed] = [false, undefined];
      const issues = await this.compare();
      this.passed = { listing, issues };
      return issues;
    });
  }

  private async compare(): Promise<Issue[]> {
    const [listed, linked] = await Promise.all([listRecords(), links.list()]);
    const records = new Map(listed.map((record) => [record.id, record]));
    const all = new Map(linked.map((link) => [link.id, link]));
    const own = new Map([...all].filter(([, { folder }]) => folder === this.folder.id));
    const { found, broken, isWhole } = await survey(this.reader, own, this.changedHere(records, all, own));
    const issues: Issue[] = broken.map(({ failure }) => ({ type: 'fault', failure }));
    const steps: Step[] = [];
    const spent: string[] = [];
    for (const [id, entries] of found) {
      const record = records.get(id);
      try {
        if (!record && !folderSide(entries)) {
          if (own.has(id)) spent.push(id);
          continue;
        }
        const outcome = await this.reconcile(id, record, all.get(id), entries, own);
        if (outcome && 'type' in outcome) issues.push(outcome);
        else if (outcome) steps.push(outcome);
      } catch (error) {
        const path = entries[0]?.path ?? record?.name ?? id;
        issues.push({ type: 'fault', id, failure: errors.inFile({ path, cause: toFailure(error) }) });
      }
    }
    if (spent.length > 0) await links.delete(...spent);
    if (steps.length > 0) await this.store(steps);
    this.hasMore = !isWhole;
    if (this.hasMore) this.touch();
    return issues;
  }

  /** The flows whose side in the library may have to be written. */
  private changedHere(records: Map<string, FlowRecord>, all: Map<string, Link>, own: Map<string, Link>): Set<string> {
    const ids = new Set([...own.keys()].filter((id) => !records.has(id)));
    for (const record of records.values()) {
      const link = own.get(record.id);
      const isRecent = Math.max(record.updatedAt, record.versions.at(-1)?.at ?? 0) > this.since;
      if (!record.trashedAt && !all.has(record.id) && isRecent) this.invited.add(record.id);
      if (link ? link.mark !== markOf(record) : this.invited.has(record.id)) ids.add(record.id);
    }
    // The command looks for a flow's subflows in the folder.
    for (const id of ids) {
      const record = records.get(id);
      for (const { calls } of record && !record.trashedAt ? [record, ...record.versions] : [])
        for (const call of calls) if (!own.has(call.id) && records.has(call.id)) ids.add(call.id);
    }
    for (const id of ids) if (!own.has(id)) this.invited.add(id);
    return ids;
  }

  /** `last` is the flow's link, which may be to another folder, such as another clone. */
  private async reconcile(
    id: string,
    record: FlowRecord | undefined,
    last: Link | undefined,
    entries: Entry[],
    own: Map<string, Link>,
  ): Promise<Step | Issue | undefined> {
    const files = this.stamped(
      entries.flatMap(({ paths }) => paths).map((path) => [path, this.reader.textOf(path) ?? '']),
    );
    const theirs = folderSide(entries);
    const mark = record && markOf(record);
    const versions = theirs?.versions.map(numberOf) ?? [];
    const link: Link = { id, folder: this.folder.id, files, mark: mark ?? '', versions, kept: last?.kept };
    const base = own.get(id);
    const theyChanged = base ? digestsOf(base.files) !== digestsOf(files) : theirs !== undefined;
    const weChanged = last?.mark !== mark;
    if (record && !theyChanged) {
      if (base ? weChanged : this.invited.has(id) && !record.trashedAt) return this.push(record, link, entries, own);
      return base && !sameJson(base.files, files) ? { link, seen: mark } : undefined;
    }

    const contents: FileTable = Object.assign({}, ...entries.map(({ file }) => file.files));
    if (record) {
      const mine = await librarySide(record);
      if (mine) mine.draft = await withoutLaidOut(mine.draft, theirs?.draft);
      if (sameSides(mine, theirs)) return { link, seen: mark };
      const path =
        entries.find(({ flow }) => !flow.published)?.path ?? Object.keys({ ...files, ...base?.files }).at(-1) ?? '';
      const held = { id, name: record.name, mark: link.mark };
      if (weChanged) return { type: 'conflict', ...held, path, mine, theirs, contents, files, link: last };
    }
    await unpackFiles(pageFiles, contents);
    return { link, seen: mark, take: { side: theirs && { ...theirs, draft: await withPositions(theirs.draft) } } };
  }

  private stamped(texts: Iterable<[string, string]>, listing = this.reader.listing): Link['files'] {
    return Object.fromEntries(
      [...texts].map(([path, text]) => [path, { stamp: listing[path] ?? '', digest: digestOf(text) }]),
    );
  }

  private async push(
    record: FlowRecord,
    link: Link,
    entries: Entry[],
    own: Map<string, Link>,
  ): Promise<Issue | undefined> {
    const { id, name } = record;
    const mine = await librarySide(record);
    // Linked first, so that a flow that cannot be written yet is still waiting after a reload.
    if (!own.has(id)) await links.put({ ...link, mark: '' });
    const values = mine && (await newSuspects(mine, entries, link.kept));
    if (mine && values?.size) return { type: 'secret', id, name, mark: link.mark, mine, values };

    // A copied file may still name the recordings of the flow that it was copied from.
    const paths = new Set(Object.keys(link.files));
    for (const other of own.values()) if (other.id !== id) for (const path in other.files) paths.delete(path);
    const { files, changes } = await (await import('./files-of.ts')).changesFor(mine, entries, paths, this.reader);
    if (mine && changes.length > 0 && !this.reader.listing[schemaPath]) {
      const schema = (await import('../../adapters/flow-file/json-schema.ts')).fileJsonSchema();
      await this.folder.write([{ path: schemaPath, was: null, text: `${JSON.stringify(schema, null, 2)}\n` }]);
      this.reader.listing[schemaPath] = 'written';
    }
    const isWritten = changes.length === 0 || (await this.folder.write(changes));
    const changed = changes.map(({ path }) => path);
    this.reader.forget(changed);
    this.touch();
    // Somebody was quicker, which the next pass sees.
    if (!isWritten) return undefined;
    // The names are taken from now on. What was written is read back by the next pass, for its stamps.
    for (const path of changed) if (files.has(path)) this.reader.listing[path] = 'written';
    await links.put({ ...link, files: this.stamped(files), versions: mine?.versions.map(numberOf) ?? [] });
    return undefined;
  }

  private async store(steps: Step[]): Promise<void> {
    await write([...flowTables, 'links'], async (transaction) => {
      const known = new Set(await transaction(flows).ids());
      const stores = steps.map(async ({ link, seen, take }) => {
        const current = take && known.has(link.id) ? await transaction(flows).get(link.id) : undefined;
        // An edit was saved meanwhile, which the next pass sees.
        if (take && (current && markOf(restoreRecord(current))) !== seen) return;
        const record = take && (await putSide(transaction, take.side, current, { untrusted: true }));
        await putNext(transaction(links), record ? { ...link, mark: markOf(record) } : link);
      });
      await Promise.all(stores);
    });
    if (steps.some(({ take }) => take)) announce('versions', []);
  }
}

/** What looks like a secret in a side, and is neither in its files already nor allowed there. */
async function newSuspects(side: Side, entries: Entry[], kept: string[] = []): Promise<Set<string>> {
  await currentSettings();
  const suspectsIn = (value: unknown): string[] => findSuspects(value, storedSecrets()).map((suspect) => suspect.value);
  const values = new Set(
    [side.draft, ...side.versions].flatMap(suspectsIn).filter((value) => !kept.includes(digestOf(value))),
  );
  if (values.size > 0) for (const value of entries.flatMap(({ flow }) => suspectsIn(flow))) values.delete(value);
  return values;
}
