import { expect, test, type Locator, type Page } from '@playwright/test';
import { connectModel, trustImports } from '../../support/connect-model.ts';
import { agent, chainOf, fileOf, input } from '../../support/flows.ts';
import { says, startModelServer } from '../../support/model-server.ts';
import { button, fromFlowMenu, openInPage, saved, storedRecords } from '../../support/page.ts';

const stored = async (page: Page, table: string) => (await storedRecords(page, [table]))[table];
const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true });

for (const pace of ['fast', 'slow']) {
  /** The slow one gives the page time to change under the pointer: `changed` is what its second click waits for. */
  async function doubleClick(target: Locator, changed?: Locator) {
    if (pace === 'fast') return target.dblclick();
    await target.click();
    if (changed) await expect(changed).toBeVisible();
    await target.page().mouse.down({ clickCount: 2 });
    await target.page().mouse.up({ clickCount: 2 });
  }

  test(`a ${pace} double click sends once and stops nothing`, async ({ page }) => {
    let release = () => {};
    const model = await startModelServer(() => new Promise((resolve) => (release = () => resolve(says('Hi.')))));
    const answerRequest = async (count: number) => {
      await expect.poll(() => model.requests.length).toBe(count);
      release();
    };
    const stop = button(page.getByRole('banner'), 'Stop');
    await connectModel(page, model);
    await trustImports(page);
    const answer = { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } };
    await openInPage(page, fileOf(chainOf([input({ name: 'ask', default: 'Hello' }), agent([]), answer])));
    await button(page, 'Run').click();
    await expect(stop).toBeVisible();
    await answerRequest(1);

    await doubleClick(button(page, 'Run'), stop);
    await answerRequest(2);
    await doubleClick(button(page, 'Save as test'), page.getByRole('dialog'));
    await doubleClick(button(page, 'Save test'));
    await tab(page, 'Tests').click();
    await doubleClick(button(page, 'Run live'), stop);
    await answerRequest(3);
    await expect(stop).toBeHidden();
    await expect(page.getByRole('list', { name: 'Tests' })).not.toContainText('Stopped');

    await tab(page, 'Chat').click();
    await page.getByRole('textbox', { name: 'Message', exact: true }).fill('Hello');
    await doubleClick(button(page, 'Send'), stop);
    await answerRequest(4);
    await doubleClick(button(page, 'Regenerate'), stop);
    await answerRequest(5);
    await expect(button(page, 'Regenerate')).toBeVisible();

    const statuses = async (table: string) => (await stored(page, table)).flatMap(({ status }) => status ?? []);
    await expect.poll(() => statuses('conversations')).toEqual(['succeeded']);
    await expect.poll(() => statuses('runs')).toEqual(Array(4).fill('succeeded'));
    await saved(page);
    expect((await stored(page, 'tests')).flatMap(({ text }) => JSON.parse(text))).toHaveLength(1);
    expect(model.requests).toHaveLength(5);
    await model.close();
  });

  test(`a ${pace} double click adds or removes one thing, and undoes two`, async ({ page }) => {
    const cards = page.locator('.react-flow__node');
    const fields = page.getByRole('button', { name: /^Remove (a|b|c)$/ });
    await openInPage(page, fileOf(chainOf([input({ name: 'a' }, { name: 'b' }, { name: 'c' }), agent([])])));
    await cards.first().click();
    await doubleClick(button(page, 'Remove a'));
    await expect(fields).toHaveCount(2);
    await doubleClick(button(page, 'Remove b'));
    await expect(fields).toHaveCount(1);
    await doubleClick(button(page, 'Undo'));
    await expect(fields).toHaveCount(3);

    await fromFlowMenu(page, 'Export');
    await doubleClick(button(page.getByRole('dialog'), 'Close'));
    await expect(fields).toHaveCount(3);

    const before = (await stored(page, 'flows')).length;
    await button(page, 'Flow menu').click();
    await doubleClick(page.getByRole('menuitem', { name: 'New flow' }));
    await doubleClick(button(page, 'Start with a chat agent'), cards.first());
    await expect(cards).toHaveCount(3);
    await saved(page);
    expect(await stored(page, 'flows')).toHaveLength(before + 1);
  });
}
