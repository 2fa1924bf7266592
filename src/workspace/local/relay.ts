import { createStore } from 'zustand/vanilla';
import { FlowError } from '../../core/failure.ts';
import { deleteRelay, saveRelay } from '../settings/save.ts';
import { currentSettings, localRelay, type Relay } from '../settings/store.ts';
import { askLocal, localServices } from './client.ts';
import { passOn } from './pass-on.ts';
import { currentToken } from './token.ts';

// The browser remembers what the user has allowed, among the other relays. The command keeps a list of its own while it
// runs, which starts as `--relay`, and forwards nothing else.

/** The command's list, as last seen. */
export const relayedStore = createStore<string[]>(() => []);

let seen: { token: string; ready: Promise<void> } | undefined;

/** Reads the command's list, once for each start of it. */
export async function readRelayed(): Promise<void> {
  const token = await currentToken();
  if (seen?.token !== token) {
    // While the command is away, requests that need no relay still work.
    const services = localServices().catch(() => undefined);
    seen = { token, ready: services.then((found) => relayedStore.setState((found?.relay ?? []) as string[], true)) };
  }
  return seen.ready;
}

async function tellCommand(origin: string, allow: boolean): Promise<void> {
  relayedStore.setState(await askLocal<string[]>('/relay/origins', { origin, allow }), true);
}

export async function allowOrigin(origin: string): Promise<void> {
  await tellCommand(origin, true);
  await saveRelay({ origin, address: localRelay });
}

export async function removeRelay(relay: Relay): Promise<void> {
  await deleteRelay(relay);
  if (relay.address === localRelay && (await currentToken())) await tellCommand(relay.origin, false);
}

/** Sends through the relay what the user has allowed there, and all else directly. Never one after the other. */
export async function fetchOrRelay(url: URL, init: RequestInit): Promise<Response> {
  const [{ relays }] = await Promise.all([currentSettings(), readRelayed()]);
  const isKept = relays.some(({ origin, address }) => origin === url.origin && address === localRelay);
  if (!isKept && !relayedStore.getState().includes(url.origin)) return fetch(url, init);
  try {
    return await passOn('/relay', url.href, init);
  } catch (error) {
    if (!(error instanceof FlowError && error.failure.code === 'relay.notAllowed')) throw error;
    // Nothing was sent. Either the command has been started again since, or another tab has removed the origin.
    await tellCommand(url.origin, isKept);
    return isKept ? passOn('/relay', url.href, init) : fetch(url, init);
  }
}
