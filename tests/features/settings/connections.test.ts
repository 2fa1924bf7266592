import { expect, test } from 'vitest';
import { presets } from '../../../src/adapters/models/presets.ts';
import {
  changeDraft,
  connectionOf,
  draftOf,
  isHeldBack,
  nameFor,
} from '../../../src/features/settings/connections/connection-draft.ts';
import type { SavedConnection } from '../../../src/workspace/settings/store.ts';
import { freshLibrary } from '../../support/fresh-library.ts';

const connection = (name: string, formerNames: string[] = []) => ({
  kind: 'connection' as const,
  name,
  formerNames,
  baseURL: 'https://models.example/v1',
});

async function withConnections(...names: string[]) {
  const library = await freshLibrary();
  const add = (name: string, earlier?: string) =>
    library.saveConnection(connection(name), undefined, earlier ? connection(earlier) : undefined);
  for (const name of names) await add(name);
  return { library, add, chosen: async () => (await library.currentSettings()).defaultConnection?.name };
}

test('a renamed default stays the default when another takes its old name', async () => {
  const { add, chosen } = await withConnections('OpenAI');
  await add('Work', 'OpenAI');
  await add('OpenAI');
  expect(await chosen()).toBe('Work');
});

test('the heir of a deleted default stays the default when another is added', async () => {
  const { library, add, chosen } = await withConnections('Old', 'Work');
  await library.deleteSetting(connection('Old'));
  await add('Anthropic');
  expect(await chosen()).toBe('Work');
});

test('a new connection is not offered a name that flows still know another by', () => {
  const preset = presets.find(({ label }) => label === 'OpenAI')!;
  expect(nameFor(preset, [connection('Work', ['OpenAI'])])).toBe('OpenAI 2');
});

test('a new key for a new address does not take the old headers there', () => {
  const moved = (headers: Record<string, string>) => {
    const secret = { id: '', value: 'old-key', headers, origins: ['https://models.example'] };
    return changeDraft(draftOf({ ...connection('Work'), secret }), { baseURL: 'https://other.example/v1' });
  };
  for (const key of ['new-key', ''])
    expect(isHeldBack(changeDraft(moved({ 'X-Api-Key': 'second-key' }), { key }))).toBe(true);
  expect(isHeldBack(changeDraft(moved({}), { key: 'new-key' }))).toBe(false);
});

test('two tabs that each find a secret for one host keep both', async () => {
  const first = await freshLibrary();
  const tabs = [first, await freshLibrary(indexedDB as never)];
  await Promise.all(tabs.map((tab) => tab.currentSettings()));
  const credential = { name: 'shop', type: 'bearer' as const };
  const refs = await Promise.all(
    tabs.map((tab, index) =>
      tab.storeFoundSecret({ credential, value: `token-${index}`, origin: 'https://shop.example' }),
    ),
  );
  await first.reloadSettings();
  const { credentials } = await first.currentSettings();
  expect(refs.map((ref) => credentials.find(({ name }) => name === ref.name)?.secret?.value)).toEqual([
    'token-0',
    'token-1',
  ]);
});

test('a form that was open while another tab changed the key does not put the old key back', async () => {
  const library = await freshLibrary();
  const saved = async () => (await library.currentSettings()).connections[0];
  const submit = (earlier: SavedConnection, changes: object) => {
    const edited = connectionOf(changeDraft(draftOf(earlier), changes));
    return library.saveConnection(edited, edited.secret, earlier);
  };
  await submit(connection('Work'), { key: 'old-key' });
  const opened = await saved();
  await submit(opened, { key: 'new-key' });
  await submit(opened, { model: 'large' });
  expect(await saved()).toMatchObject({ model: 'large', secret: { value: 'new-key' } });
});
