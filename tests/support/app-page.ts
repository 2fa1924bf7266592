import AxeBuilder from '@axe-core/playwright';
import { expect, type FrameLocator, type Page } from '@playwright/test';
import { chainOf, fileOf, tool } from './flows.ts';
import type { ModelServer } from './model-server.ts';
import { button, openInPage } from './page.ts';

type Scope = Page | FrameLocator;

export const answers = (scope: Scope) => scope.getByRole('article', { name: 'Answer' });
export const messageBox = (scope: Scope) => scope.getByRole('textbox', { name: 'Message' });

export async function say(scope: Scope, message: string) {
  await messageBox(scope).fill(message);
  await scope.getByRole('button', { name: 'Send', exact: true }).click();
}

export async function attach(page: Page, name: string, text: string, scope: Scope = page) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    scope.getByRole('button', { name: /^Attach/ }).click(),
  ]);
  await chooser.setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  await expect(scope.getByRole('button', { name: `Remove ${name}` })).toBeVisible();
}

export async function expectAccessible(page: Page) {
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

/** A chat whose agent can ask for a colour, and refund at `shop` once that is approved. */
export const helpDesk = (shop: ModelServer, fields: object[] = []) =>
  chainOf(
    [
      { id: 'chat', kind: 'chat-trigger', config: { fields } },
      {
        id: 'agent',
        kind: 'agent',
        uses: ['refund', 'colour'],
        inputs: { prompt: '{{chat.message}}', files: '{{chat.files}}' },
      },
      {
        id: 'refund',
        kind: 'http',
        config: { method: 'POST', url: `${shop.baseURL}/responses` },
        tool: tool('refund', { amount: 'number' }, { approval: true }),
      },
      {
        id: 'colour',
        kind: 'ask',
        inputs: { question: 'Which colour?' },
        config: { fields: [{ name: 'colour', required: true, options: ['Red', 'Blue'] }] },
        tool: tool('colour', {}),
      },
      { id: 'say', kind: 'answer', inputs: { text: '{{agent.response}}' } },
    ],
    { name: 'Desk', app: { title: 'Shop help', greeting: 'Hello, **how** can I help?', suggestions: ['Refund me'] } },
  );

/** Publishes a flow in the editor, and gives the dialog. */
export async function publish(page: Page, flow?: object) {
  if (flow) await openInPage(page, fileOf(flow));
  await button(page, 'Publish').click();
  return page.getByRole('dialog', { name: /is published as version/ });
}

/** The text that one of the dialog's tabs offers to copy. */
export async function shownFor(page: Page, tab: string, snippet = tab) {
  await page.getByRole('tab', { name: tab }).click();
  return (await page.getByRole('group', { name: snippet }).locator('pre').textContent()) ?? '';
}
