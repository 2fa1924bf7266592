import { statSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { button, saved } from '../support/page.ts';
import { clickVisibly, film } from './film.ts';

const tours = [
  {
    locale: 'en-US',
    path: 'docs/pictures/tour.gif',
    names: ['Run', 'Templates', 'Support desk', 'Chat', 'Ada', 'Approve', 'Regenerate'],
  },
  {
    locale: 'zh-CN',
    path: 'docs/pictures/tour.zh-CN.gif',
    names: ['运行', '模板', '客服台', '聊天', '小林', '批准', '重新生成'],
  },
];

for (const { locale, path, names } of tours) {
  const [run, templates, desk, chat, customer, approve, regenerate] = names;

  test.describe(locale, () => {
    test.use({ locale, viewport: { width: 1280, height: 680 }, colorScheme: 'light' });

    test('the tour', async ({ page }) => {
      test.slow();
      const linger = (seconds: number) => page.waitForTimeout(seconds * 1000);
      await page.goto('./');
      await saved(page);
      await expect(page.locator('[data-node=calculate]')).toBeVisible();
      await film(page, path, 17, async () => {
        await linger(0.5);
        await clickVisibly(button(page, run));
        await expect(page.getByRole('tabpanel').filter({ hasText: '3,164.625 CNY' })).toBeVisible();
        await linger(2.5);
        await clickVisibly(button(page, templates));
        await clickVisibly(page.getByRole('dialog').getByRole('button', { name: new RegExp(`^${desk}`) }));
        await clickVisibly(button(page.getByRole('banner'), chat));
        await clickVisibly(page.getByRole('button', { name: customer }));
        await expect(button(page, 'ORD-803')).toBeVisible();
        await linger(0.8);
        await clickVisibly(button(page, 'ORD-803'));
        await expect(button(page, approve)).toBeVisible();
        await linger(1.2);
        await clickVisibly(button(page, approve));
        await expect(button(page, regenerate)).toBeVisible();
        await linger(2.5);
      });
      expect(statSync(path).size).toBeLessThan(2_500_000);
    });
  });
}
