import { expect, test, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../../support/connect-model.ts';
import { agent, chainOf, fileOf, output } from '../../support/flows.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { calls, says, startModelServer } from '../../support/model-server.ts';
import { openInPage } from '../../support/page.ts';
import { startProtectedServer } from '../../support/mcp/protected-mcp-server.ts';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Opens a flow whose agent calls one tool of the server, and repeats what it said. */
async function openCalling(page: Page, url: string, tool: string) {
  const model = await startModelServer(({ body }) => {
    const last = body.messages.at(-1);
    return last.role === 'tool' ? says(`Heard: ${last.content}`) : calls(body.tools[0].function.name);
  });
  await connectModel(page, model);
  await trustImports(page);
  const server = { id: 'server', kind: 'mcp', config: { url, allow: [tool] } };
  await openInPage(page, fileOf(chainOf([agent(['server']), server, output({ text: '{{agent.response}}' })])));
  return model;
}

test('a user signs in to an MCP server, two tabs share one refresh, and the user signs out', async ({
  page,
  context,
}) => {
  const mcp = await startProtectedServer();
  const model = await openCalling(page, mcp.url, 'count');
  try {
    await button(page, 'Run').click();
    await button(page, 'Sign in').first().click();
    await expect(page.getByText(`You are signed in to ${mcp.url}`)).toBeVisible();
    await expect.poll(() => context.pages().length).toBe(1);

    const other = await context.newPage();
    await other.goto(page.url());
    await button(other, 'Run').waitFor();
    mcp.expire();
    await Promise.all([page, other].map((tab) => button(tab, 'Run').click()));
    for (const tab of [page, other]) await expect(tab.getByText('Heard: Counted').first()).toBeVisible();
    expect(mcp.grants).toEqual(['authorization_code', 'refresh_token']);

    await button(page, 'Settings').click();
    await page.getByRole('tab', { name: 'Credentials' }).click();
    await button(page, 'Sign out').click();
    await expect.poll(() => mcp.isAlive(mcp.tokens.at(-1)!)).toBe(false);
  } finally {
    mcp.close();
    await model.close();
  }
});

test("an MCP server's question is a form, which may be declined", async ({ page }) => {
  const mcp = await startMcpServer();
  const model = await openCalling(page, mcp.url, 'trigger-elicitation-request');
  try {
    await button(page, 'Run').click();
    await page.getByRole('textbox', { name: 'name', exact: true }).fill('Ada');
    const email = page.getByRole('textbox', { name: 'email', exact: true });
    await email.fill('no address');
    await button(page, 'Submit').click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('email');
    await expect(email).toHaveValue('no address');
    await email.fill('ada@example.com');
    await button(page, 'Submit').click();
    await expect(page.getByText(/Name: Ada/).first()).toBeVisible();
    await button(page, 'Run').click();
    await button(page, 'Decline').click();
    await expect(page.getByText(/User declined/).first()).toBeVisible();
    expect(mcp.requests.filter(({ rpc }) => rpc === 'tools/call')).toHaveLength(2);
  } finally {
    await Promise.all([mcp.close(), model.close()]);
  }
});

test.describe('with the service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  test('a sign-in comes back to the page', async ({ page }) => {
    const mcp = await startProtectedServer();
    const model = await openCalling(page, mcp.url, 'count');
    try {
      await expect
        .poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state), { timeout: 45_000 })
        .toBe('activated');
      await button(page, 'Run').click();
      await button(page, 'Sign in').first().click();
      await expect(page.getByText(`You are signed in to ${mcp.url}`)).toBeVisible();
      await button(page, 'Run').click();
      await expect(page.getByText('Heard: Counted').first()).toBeVisible();
    } finally {
      mcp.close();
      await model.close();
    }
  });
});
