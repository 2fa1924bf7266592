import { expect, test, vi } from 'vitest';

test('a tab that hears late of a theme does not put it back over a newer one', async () => {
  const stored = new Map([['tabloom.theme', '"system"']]);
  const dataset: Record<string, string> = {};
  const events = new EventTarget();
  vi.stubGlobal('localStorage', { getItem: (key: string) => stored.get(key), setItem: stored.set.bind(stored) });
  vi.stubGlobal('document', { documentElement: { dataset } });
  vi.stubGlobal('addEventListener', events.addEventListener.bind(events));
  vi.stubGlobal('navigator', { languages: [] });
  (await import('../../src/workspace/appearance.ts')).followAppearance();

  stored.set('tabloom.theme', '"light"');
  events.dispatchEvent(Object.assign(new Event('storage'), { key: 'tabloom.theme', newValue: '"dark"' }));
  expect([stored.get('tabloom.theme'), dataset.theme]).toEqual(['"light"', 'light']);
});
