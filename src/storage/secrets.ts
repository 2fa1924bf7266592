import type { Grant } from '../adapters/mcp/oauth.ts';
import { tryStorage } from './preferences.ts';
import { Table } from './table.ts';

/**
 * A key or a credential's value, under the id of its setting. It carries the origins it may go to, so that no change
 * to the settings, by another tab or a restored backup, can send it elsewhere.
 */
export interface Secret {
  id: string;
  value: string;
  origins: string[];
  /** A connection's own headers, which often hold a second key. */
  headers?: Record<string, string>;
  /** For a sign-in, whose `value` is its access token: what renews that. */
  grant?: Grant;
  tabOnly?: boolean;
}

/** No backup reads or writes this table. Relays are here too, since a relay sees the credentials that pass it. */
export const secrets = new Table<Secret>('secrets');

const tabKey = 'tabloom.secrets';
// The secrets kept for this tab only. Where the browser blocks session storage, they last until a reload.
let inTab = tryStorage(() => JSON.parse(sessionStorage.getItem(tabKey) ?? '[]') as Secret[]) ?? [];

/** The stored secrets, then those kept for this tab only, which take precedence where ids are equal. */
export async function listSecrets(): Promise<Secret[]> {
  return [...(await secrets.list()), ...inTab];
}

export function changeTabSecrets(removed: string[], added?: Secret): void {
  inTab = [...inTab.filter(({ id }) => !removed.includes(id)), ...(added ? [added] : [])];
  tryStorage(() => sessionStorage.setItem(tabKey, JSON.stringify(inTab)));
}
