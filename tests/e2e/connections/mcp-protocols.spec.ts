import { expect, test } from '@playwright/test';
import { connectModel, trustImports } from '../../support/connect-model.ts';
import { agent, chainOf, fileOf, output } from '../../support/flows.ts';
import { startMcpServer } from '../../support/mcp/mcp-server.ts';
import { calls, says, startModelServer } from '../../support/model-server.ts';
import { startModernMcpServer } from '../../support/mcp/modern-mcp-server.ts';
import { openInPage } from '../../support/page.ts';

const cases = [
  ['of the 2026-07-28 protocol', 'add', startModernMcpServer],
  [
    "whose CORS rules refuse the newer protocol's headers",
    'get-sum',
    () => startMcpServer({ allowedHeaders: 'content-type, mcp-session-id, mcp-protocol-version' }),
  ],
] as const;

for (const [kind, tool, start] of cases) {
  test(`an agent uses an MCP server ${kind}`, async ({ page }) => {
    const mcp = await start();
    const model = await startModelServer([
      ({ body }) => calls(body.tools[0].function.name, { a: 19, b: 23 }),
      ({ body }) => says(`The tool said: ${body.messages.at(-1).content}`),
    ]);
    try {
      await connectModel(page, model);
      await trustImports(page);
      const server = { id: 'server', kind: 'mcp', config: { url: mcp.url, allow: [tool] } };
      await openInPage(page, fileOf(chainOf([agent(['server']), server, output({ text: '{{agent.response}}' })])));
      await page.getByRole('button', { name: 'Run', exact: true }).click();
      await expect(page.getByText(/The tool said: .*42/).first()).toBeVisible();
    } finally {
      await Promise.all([mcp.close(), model.close()]);
    }
  });
}
