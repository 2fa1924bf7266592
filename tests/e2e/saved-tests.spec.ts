import { expect, test, type Page } from '@playwright/test';
import { saveFile, tabloom } from '../support/command.ts';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, codeTool, fileOf, input, output } from '../support/flows.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';
import { button, exported, openInPage } from '../support/page.ts';

const state = (page: Page, text: string) => page.getByRole('tabpanel').getByRole('status').filter({ hasText: text });

test.use({ timezoneId: 'Asia/Shanghai', locale: 'zh-CN' });

test('a test saved in Shanghai passes in New York, and a broken tool is not recorded without asking', async ({
  page,
}) => {
  const source = `const now = new Date();
    return [now.toLocaleString(), now.getHours(), new Date(2024, 0, 1).toJSON(), (1234.5).toLocaleString()].join(' | ')`;
  const model = await startModelServer((_request, index) => (index % 2 ? says('Noon.') : calls('clock')));
  const nodes = [
    input({ name: 'question', default: 'When?' }),
    agent(['clock'], {}, { inputs: { prompt: '{{in.question}}' } }),
    codeTool('clock', source),
    output({ text: '{{agent.response}}' }),
  ];
  await page.addInitScript(() => localStorage.setItem('tabloom.language', '"en"'));
  await trustImports(page);
  await connectModel(page, model);
  await openInPage(page, fileOf(chainOf(nodes)));
  await button(page, 'Run').click();

  await button(page, 'Save as test').click();
  await button(page, 'Save test').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(model.requests[1].body.messages.at(-1).content).toMatch(/^\d{4}\/.* \| 2023-12-31T16:00:00.000Z \| 1,234.5$/);

  const file = await exported(page);
  const elsewhere = { TZ: 'America/New_York', LANG: 'de_DE.UTF-8' };
  expect(await tabloom(['test', saveFile(file)], elsewhere)).toMatchObject({ code: 0 });
  expect(await tabloom(['test', saveFile(file.replace('getHours', 'getUTCHours'))], elsewhere)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"clock" gives the model another result'),
  });

  await page.locator('[data-node=clock]').click();
  await page.getByRole('textbox', { name: 'JavaScript' }).fill('throw new Error("Broken")');
  await page.getByRole('tab', { name: 'Tests', exact: true }).click();
  await page.getByRole('button', { name: /^Actions for “Test 1|^Actions for “When/ }).click();
  await page.getByRole('menuitem', { name: 'Record again' }).click();
  await expect(page.getByRole('dialog')).toContainText('"clock" failed');
  await button(page.getByRole('dialog'), 'Cancel').click();
  await expect(state(page, '0 passed, 1 failed')).toBeVisible();
  await model.close();
});
