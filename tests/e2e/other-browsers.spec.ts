import { expect, test } from '@playwright/test';
import { findOnPath } from '../support/browser.ts';
import { startFirefox, startWebKit, type Browser } from '../support/other-browsers.ts';
import { hostPage } from '../support/page-host.ts';
import { longForm } from '../support/release.ts';

const named = (name: string) => `//*[@aria-label="${name}"]`;
const button = (name: string) => `//button[normalize-space()="${name}" or @aria-label="${name}"]`;
const withRole = (role: string, text: string) => `//*[@role="${role}"][starts-with(normalize-space(), "${text}")]`;
const node = (id: string) => `//*[@data-node="${id}"]`;

/** A user at that browser. Elements are found by XPath, and the pointer and the keys are the browser's own. */
function userOf(browser: Browser) {
  const find = (path: string) => `document.evaluate(${JSON.stringify(path)}, document).iterateNext()`;
  const read = (path: string) =>
    browser.evaluate(`((found) => found?.value ?? found?.textContent ?? '')(${find(path)})`);
  const sees = (path: string, text: string) => expect.poll(() => read(path), { timeout: 45_000 }).toContain(text);

  /** Waits until the element is at rest, with nothing over it. */
  async function click(path: string) {
    let point: [number, number] | null = null;
    await expect(async () => {
      const earlier = point;
      point = await browser.evaluate(`((found) => {
        found?.scrollIntoView({ block: 'nearest' });
        const box = found?.getBoundingClientRect();
        const point = box && [Math.round(box.x + box.width / 2), Math.round(box.y + Math.min(box.height / 2, 16))];
        return point && found.contains(document.elementFromPoint(...point)) ? point : null;
      })(${find(path)})`);
      expect(point, path).toEqual(earlier ?? 'a place');
    }).toPass({ timeout: 20_000, intervals: [150] });
    await browser.clickAt(...point!);
  }

  async function fill(path: string, text: string) {
    await click(path);
    await browser.pressWithControl('a');
    await browser.type(text);
  }

  async function visit(url: string) {
    await browser.goto('about:blank');
    await browser.goto(url);
    await saved();
  }

  async function rename(name: string) {
    await fill(named('Flow name'), name);
    await click('//header');
    await expect.poll(() => browser.evaluate('document.title')).toContain(name);
    await saved();
  }

  const saved = () => sees('//*[@data-testid="save-state"]', 'Saved');
  return { sees, click, fill, visit, rename, saved };
}

for (const [name, start] of [
  ['Firefox', startFirefox],
  ['WebKit', startWebKit],
] as const) {
  test.describe(`in ${name}`, () => {
    test.skip(!longForm && (name === 'WebKit' || !findOnPath('firefox-esr', 'firefox')), 'Part of test:release.');
    test.slow();
    let browser: Browser;
    let user: ReturnType<typeof userOf>;
    let host: Awaited<ReturnType<typeof hostPage>>;

    test.beforeEach(async () => {
      [host, browser] = await Promise.all([hostPage(), start()]);
      user = userOf(browser);
      await user.visit(host.url);
    });
    test.afterEach(async () => {
      host.close();
      await browser.close();
    });

    test('the currency template runs, and an edit survives a reload', async () => {
      await user.click(`//header${button('Run')}`);
      await user.sees(node('output'), '3,164.625');
      await user.rename('kept here');
      await user.visit(host.url);
      await user.sees(named('Flow name'), 'kept here');
    });

    if (!longForm) return;

    test('a flow built from an empty canvas chats, and keeps its conversation over a reload', async () => {
      await user.click(button('Flow menu'));
      await user.click(withRole('menuitem', 'New flow'));
      await user.sees(named('Flow name'), 'Untitled');
      for (const kind of ['Chat trigger', 'Code']) await user.click(`//*[@data-palette]${button(kind)}`);
      await user.fill('//*[@contenteditable][@data-language="javascript"]', 'return 1000 - 58');
      await user.click(`//*[@data-palette]${button('Answer')}`);
      await user.click(`//header${button('Chat')}`);
      await user.fill(named('Message'), 'hello');
      await user.click(button('Send'));
      await user.sees(`//*[self::article or @role="article"][@aria-label="Answer"]`, '942');
      await expect.poll(() => browser.evaluate(`document.querySelectorAll('[aria-label=Regenerate]').length`)).toBe(1);
      await user.saved();
      await user.visit(host.url);
      await user.click(`//header${button('Chat')}`);
      await user.sees(`//*[self::article or @role="article"][@aria-label="Answer"]`, '942');
    });

    test('two tabs follow each other’s edits', async () => {
      await browser.showTab(1);
      await user.visit(host.url);
      await user.rename('from the second');
      await browser.showTab(0);
      await user.sees(named('Flow name'), 'from the second');
      await user.rename('from the first');
      await browser.showTab(1);
      await user.sees(named('Flow name'), 'from the first');
    });

    test('a node that is cut and pasted back through the clipboard still works', async () => {
      const agents = () => browser.evaluate(`document.querySelectorAll('[data-node=agent]').length`);
      await user.click(node('agent'));
      await user.sees(named('Inspector'), 'System prompt');
      await browser.pressWithControl('x');
      await expect.poll(agents).toBe(0);
      await browser.pressWithControl('v');
      await expect.poll(agents).toBe(1);
      await user.click(`//header${button('Run')}`);
      await user.sees(node('output'), '3,164.625');
    });

    test('after one visit, the page opens and runs with no server', async () => {
      await expect
        .poll(() => browser.evaluate('navigator.serviceWorker.controller?.state'), { timeout: 60_000 })
        .toBe('activated');
      host.close();
      await user.visit(host.url);
      await user.click(`//header${button('Run')}`);
      await user.sees(node('output'), '3,164.625');
    });
  });
}
