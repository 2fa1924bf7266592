import { expect, test, type Page } from '@playwright/test';
import { agent, chainOf, code, fileOf, flowOf, input, output, prompt, tool } from '../support/flows.ts';
import { button, exported, openInPage } from '../support/page.ts';

async function inspect(page: Page, id: string) {
  await page.locator(`[data-node="${id}"]`).first().dispatchEvent('click');
  return page.getByRole('region', { name: 'Inspector' });
}

const exportedNode = async (page: Page, id: string) =>
  JSON.parse(await exported(page)).flows[0].nodes.find((node: any) => node.id === id);

test('renaming the parameter of a step that is also a tool renames its input and its code', async ({ page }) => {
  const both = code('t', 'return inputs.city', { inputs: { city: 'Paris' }, tool: tool('t', { city: 'string' }) });
  await openInPage(page, fileOf(flowOf([input(), both, agent(['t'])], ['in > t', 'in > agent'])));
  const name = (await inspect(page, 't')).getByRole('textbox', { name: 'Field name' });
  await name.click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('town\t');
  const { inputs, config, tool: block } = await exportedNode(page, 't');
  expect([inputs, config.code, block.parameters.required]).toEqual([{ town: 'Paris' }, 'return inputs.town', ['town']]);
});

test('a misspelt setting is shown on its node, and can be removed there', async ({ page }) => {
  const misspelt = prompt('p', '', { config: { template: 'Hi', tempalte: 'Hello' } });
  await openInPage(page, fileOf(chainOf([input(), misspelt, output({ text: '{{p.text}}' })])));
  const panel = await inspect(page, 'p');
  await expect(panel).toContainText('config.tempalte is not a setting');
  await button(panel, 'Remove tempalte').click();
  await expect(panel).not.toContainText('is not a setting');
  expect((await exportedNode(page, 'p')).config).toEqual({ template: 'Hi' });
});
