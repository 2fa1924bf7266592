import { watchPreference } from '../../storage/preferences.ts';
import { currentToken, tokenStore } from '../local/token.ts';
import { attempt } from '../notices.ts';
import { lastFolder } from './state.ts';

/** Loads the code for folders only where there may be one: a hosted page that has none pays nothing. */
export async function linkFolderIfAny(): Promise<void> {
  const since = Date.now();
  let isLoaded = false;
  const load = (): void => {
    if (!isLoaded) attempt(async () => (await import('./connect.ts')).startFolder(since));
    isLoaded = true;
  };
  if ((await currentToken()) || lastFolder.getState().name) return load();
  tokenStore.subscribe(load);
  watchPreference<object>('folder', (last) => (lastFolder.setState(last, true), load()));
}
