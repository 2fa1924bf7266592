import { pickedFolder } from '../../adapters/folder/browser.ts';
import { errors } from '../../adapters/folder/errors.ts';
import type { Folder, Listing } from '../../adapters/folder/folder.ts';
import { sleep } from '../../adapters/host/sleep.ts';
import { toFailure } from '../../core/failure.ts';
import { newId } from '../../core/new-id.ts';
import { flows } from '../../storage/flows.ts';
import { links, pickedFolders } from '../../storage/links.ts';
import { watchPreference } from '../../storage/preferences.ts';
import { currentFlow } from '../document.ts';
import { openFlow } from '../library/navigation.ts';
import { askLocal, localServices } from '../local/client.ts';
import { tokenStore } from '../local/token.ts';
import { attempt } from '../notices.ts';
import { hintedFlow } from '../view.ts';
import { folderStore, lastFolder } from './state.ts';
import { FolderSync } from './sync.ts';

/** The parts of the File System Access API that only some browsers have. */
type Access = { mode: 'readwrite' };
type Handle = FileSystemDirectoryHandle &
  Record<'queryPermission' | 'requestPermission', (access: Access) => Promise<string>>;
const browser = globalThis as { showDirectoryPicker?: (access: Access) => Promise<Handle> };
const access: Access = { mode: 'readwrite' };

/** Looking is quick, and unlike watching it works on every disk. */
const lookEveryMs = 250;
const whileHiddenMs = 2000;
const afterFaultMs = 5000;

export function commandFolder({ id, name }: { id: string; name: string }): Folder {
  let last: { listing: Listing; revision?: string } = { listing: {} };
  return {
    id,
    name,
    async list() {
      last = (await askLocal<typeof last | null>('/folder/list', { id, revision: last.revision })) ?? last;
      return last.listing;
    },
    read: (paths) => askLocal('/folder/read', { id, paths }),
    write: (changes) => askLocal('/folder/write', { id, changes }),
  };
}

let stop: (() => void) | undefined;

function follow(folder: Folder, by: 'command' | 'browser', since: number): void {
  stop?.();
  const sync = new FolderSync(folder, since);
  const isCurrent = (): boolean => folderStore.getState()?.sync === sync;
  let wake: (() => void) | undefined;
  const hurry = (): void => wake?.();
  let savedAt = -Infinity;
  const watches = [flows.watch(() => ((savedAt = performance.now()), sync.touch())), links.watch(() => sync.touch())];
  document.addEventListener('visibilitychange', hurry);
  stop = () => {
    for (const unwatch of watches) unwatch();
    document.removeEventListener('visibilitychange', hurry);
  };
  folderStore.setState({ name: folder.name, by, sync, issues: [] }, true);

  async function look(): Promise<void> {
    for (let retryAt = 0, isFirst = true; isCurrent(); isFirst = false) {
      // Writing YAML takes the main thread, so it waits a little for typing to pause.
      for (let waits = 0; waits < 2 && !sync.hasMore && performance.now() - savedAt < lookEveryMs; waits++)
        await sleep(lookEveryMs);
      const start = performance.now();
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const next = await sync.pass().then(
        (issues) => ({ issues, outage: undefined }),
        (error: unknown) => ({ issues: [], outage: toFailure(error) }),
      );
      const now = folderStore.getState();
      if (!now || !isCurrent()) return;
      if (now.outage?.message !== next.outage?.message || (!next.outage && now.issues !== next.issues))
        folderStore.setState(next);
      if (isFirst) attempt(() => leaveExample(folder.id));
      // A write that failed, as on a full disk, may work later.
      if (start > retryAt && next.issues.some((issue) => issue.type === 'fault' && issue.id)) {
        retryAt = start + afterFaultMs;
        sync.touch();
      }
      if (sync.hasMore) continue;
      const pause =
        document.hidden || next.outage
          ? whileHiddenMs
          : Math.max(lookEveryMs, Math.min(performance.now() - start, 500));
      await Promise.race([woken, sleep(pause)]);
    }
  }
  attempt(look);
}

/** Somebody who opens a folder on their first visit has come for its flows. */
async function leaveExample(folder: string): Promise<void> {
  if (currentFlow().id !== hintedFlow.getState()) return;
  const linked = (await links.list()).filter((link) => link.folder === folder && Object.keys(link.files).length > 0);
  if (!linked[0] || linked.some(({ id }) => id === currentFlow().id)) return;
  hintedFlow.setState('', true);
  await openFlow(linked[0].id, 'replace');
}

function setIdle(state: ReturnType<typeof folderStore.getState>): void {
  stop?.();
  folderStore.setState(state, true);
}

async function connect(since = Date.now()): Promise<void> {
  const { name, picked } = lastFolder.getState();
  try {
    const served = (await localServices())?.folder as { id: string; name: string } | undefined;
    if (served) {
      if (name !== served.name || picked) lastFolder.setState({ name: served.name }, true);
      return follow(commandFolder(served), 'command', since);
    }
  } catch (error) {
    if (name && !picked) return setIdle({ name, by: 'command', outage: toFailure(error), issues: [] });
  }
  const handle = picked && ((await pickedFolders.get(picked))?.handle as Handle | undefined);
  if (!handle) {
    if (name) lastFolder.setState({}, true);
    return setIdle(undefined);
  }
  if ((await handle.queryPermission(access)) === 'granted')
    return follow(pickedFolder(picked, handle), 'browser', since);
  const unlock = async (): Promise<void> => {
    if ((await handle.requestPermission(access)) === 'granted') await connect(since);
  };
  setIdle({ name: handle.name, by: 'browser', outage: errors.locked(), unlock, issues: [] });
}

let isStarted = false;

/** Links the command's folder or the one picked before, and again when a new token or another tab changes that. */
export async function startFolder(since: number): Promise<void> {
  if (!isStarted) {
    isStarted = true;
    // What was made while the command was away still joins its folder.
    tokenStore.subscribe(() => attempt(() => connect(since)));
    watchPreference<object>('folder', (last) => (lastFolder.setState(last, true), attempt(connect)));
  }
  await connect(since);
}

export const canPickFolder = (): boolean => browser.showDirectoryPicker !== undefined;

export async function pickFolder(): Promise<void> {
  const handle = await browser.showDirectoryPicker?.(access).catch((error: DOMException) => {
    if (error.name !== 'AbortError') throw error;
  });
  if (!handle) return;
  // The same folder keeps its id, and so what is known of its files.
  let id = newId();
  for (const known of await pickedFolders.list()) if (await known.handle.isSameEntry(handle)) id = known.id;
  await pickedFolders.put({ id, handle });
  lastFolder.setState({ name: handle.name, picked: id }, true);
  await startFolder(Date.now());
}

/** The files and the flows both stay. */
export function unlinkFolder(): void {
  lastFolder.setState({}, true);
  setIdle(undefined);
}
