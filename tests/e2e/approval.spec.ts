import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, fileOf, flowOf, output, tool } from '../support/flows.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';
import { button, openInPage } from '../support/page.ts';

const servers: { close: () => unknown }[] = [];
test.afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

/** It allows only the header `Content-Type`, and redirects `/old`. */
async function startApi() {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', 'content-type');
    if (request.method === 'OPTIONS') return response.writeHead(204).end();
    requests.push(`${request.method} ${request.url} ${Buffer.concat(await request.toArray()).toString()}`);
    return response.writeHead(request.url === '/old' ? 301 : 200, { location: '/new' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  servers.push({ close: () => server.close().closeAllConnections() });
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

test('an approval shows the request, follows an edit, and the API receives just that', async ({ page }) => {
  const api = await startApi();
  const model = await startModelServer([calls('refund', { order: 'B-77', amount: 5 }), says('Refunded')]);
  servers.push(model);
  await connectModel(page, model);
  await trustImports(page);
  const refund = {
    id: 'refund',
    kind: 'http',
    config: { method: 'POST', url: `${api.origin}/refunds`, body: '{"order":"A-1","amount":500}' },
    tool: tool('refund', { order: 'string', amount: 'number' }, { approval: true }),
  };
  await openInPage(page, fileOf(chainOf([agent(['refund']), refund, output({ text: '{{agent.response}}' })])));
  await button(page, 'Run').click();

  const dialog = page.getByRole('dialog', { name: 'Approve refund?' });
  const request = dialog.getByRole('group', { name: 'What will be sent' });
  await expect(request).toContainText(`POST ${api.origin}/refunds`);
  await expect(request).toContainText('{"order":"B-77","amount":5}');
  await dialog.getByLabel('Arguments').fill('{"order":"B-77","Amount":4}');
  await expect(button(dialog, 'Approve with changes')).toBeDisabled();
  await dialog.getByLabel('Arguments').fill('{"order":"B-77","amount":4}');
  await expect(request).toContainText('{"order":"B-77","amount":4}');
  expect(api.requests).toEqual([]);
  await button(dialog, 'Approve with changes').click();
  await expect.poll(() => api.requests).toEqual(['POST /refunds {"order":"B-77","amount":4}']);
});

for (const [name, path, config, message, received] of [
  [
    'a redirected POST',
    '/old',
    { method: 'POST', body: [1] },
    /answered the request with a redirect/,
    ['POST /old [1]'],
  ],
  ['a header that the server does not allow', '/', { headers: { priority: 'u=1' } }, /-Methods: priority\./, []],
  ['a Cookie header', '/', { headers: { Cookie: 'a=1' } }, /send a Cookie header/, []],
] as const) {
  test(`${name} fails with its cause`, async ({ page }) => {
    const api = await startApi();
    await trustImports(page);
    await openInPage(page, fileOf(flowOf([{ id: 'h', kind: 'http', config: { url: api.origin + path, ...config } }])));
    await button(page, 'Run').click();
    await expect(page.getByText(message).first()).toBeVisible();
    expect(api.requests).toEqual(received);
  });
}
