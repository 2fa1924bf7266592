import { createPreference, watchPreference } from '../../storage/preferences.ts';

/** Kept for the origin, so that a reload and a second tab have it. Empty on a hosted page. */
export const tokenStore = createPreference('token', '');

let arriving: Promise<void> | undefined;

/** Settles once a token that came in the address has been tried. */
export async function currentToken(): Promise<string> {
  await arriving;
  return tokenStore.getState();
}

/** Takes the command's token out of the address, now and whenever one arrives. Call it before others read the address. */
export function takeToken(): void {
  const take = (): void => {
    const address = new URLSearchParams(location.hash.slice(1));
    const token = address.get('token');
    if (token === null) return;
    address.delete('token');
    history.replaceState(null, '', `#${address.toString()}`);
    arriving = import('./client.ts').then(({ adoptToken }) => adoptToken(token)).catch(console.warn);
  };
  take();
  addEventListener('hashchange', take);
  watchPreference<string>('token', (token) => tokenStore.setState(token, true));
}
