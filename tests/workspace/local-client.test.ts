import { expect, test, vi } from 'vitest';
import { adoptToken, askLocal, localServices } from '../../src/workspace/local/client.ts';

test('the page keeps only a token that the command accepts, and says when that has ended', async () => {
  let token = 'first';
  vi.stubGlobal('fetch', async (_path: string, { headers }: { headers: Headers }) =>
    headers.get('tabloom-token') === token
      ? Response.json({ folder: {} })
      : Response.json({}, { status: 401, headers: { 'www-authenticate': 'tabloom-token' } }),
  );
  expect(await localServices()).toBeUndefined();
  await adoptToken('first');
  await adoptToken('from another site');
  expect(await localServices()).toEqual({ folder: {} });
  token = 'second';
  await expect(askLocal('')).rejects.toThrow('Open the whole address');
});
