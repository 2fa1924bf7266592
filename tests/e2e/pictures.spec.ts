import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect, test } from '@playwright/test';
import { connectModel, trustImports } from '../support/connect-model.ts';
import { agent, chainOf, fileOf, output } from '../support/flows.ts';
import { says, startModelServer } from '../support/model-server.ts';
import { button, openInPage } from '../support/page.ts';
import { sidewaysPhoto } from '../support/pictures.ts';

test('the page scales a large photo and turns it upright', async ({ page }) => {
  const model = await startModelServer([says('Seen.')]);
  await connectModel(page, model);
  await trustImports(page);
  const reader = agent([], {}, { inputs: { prompt: '{{chat.message}}', files: '{{chat.files}}' } });
  await openInPage(
    page,
    fileOf(chainOf([{ id: 'chat', kind: 'chat-trigger' }, reader, output({ text: '{{agent.response}}' })])),
  );
  await button(page, 'Run').or(button(page, 'Chat')).first().click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Attach files').click()]);
  await chooser.setFiles({ name: 'photo.jpg', mimeType: 'image/jpeg', buffer: sidewaysPhoto() });
  await expect(button(page, 'Preview photo.jpg')).toBeVisible();
  await button(page, 'Send').click();
  await expect(page.getByRole('article', { name: 'Answer' })).toContainText('Seen.');

  const sent = await loadImage(model.requests[0].body.messages[0].content[1].image_url.url);
  const context = createCanvas(1, 1).getContext('2d');
  context.drawImage(sent, -600, -100);
  expect([sent.width, sent.height, context.getImageData(0, 0, 1, 1).data[0] > 200]).toEqual([667, 2000, true]);
  await model.close();
});
