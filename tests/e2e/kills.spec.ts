import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, expect, test } from '@playwright/test';
import fc from 'fast-check';
import { chromeArgs, chromePath } from '../support/browser.ts';
import { chainOf, fileOf, prompt } from '../support/flows.ts';
import { exported, flowName, openInPage, saved } from '../support/page.ts';
import { longForm } from '../support/release.ts';

const kills = longForm ? 50 : 2;

/** A browser in a process group of its own, so that all of it, and nothing else, can be killed at once. */
async function launch(profile: string) {
  const flags = [
    '--headless',
    '--no-sandbox',
    '--remote-debugging-port=0',
    `--user-data-dir=${profile}`,
    '--lang=en-US',
    '--window-size=1440,900',
  ];
  const child = spawn(chromePath(), [...chromeArgs, ...flags, 'about:blank'], { detached: true, stdio: 'pipe' });
  const ended = once(child, 'exit');
  const kill = async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGKILL');
    await ended;
  };
  try {
    const endpoint = await new Promise<string>((resolve, reject) => {
      let log = '';
      child.stderr.on('data', (data) => {
        const found = /listening on (ws:\S+)\s/.exec((log += data));
        if (found) resolve(found[1]);
      });
      void ended.then(() => reject(new Error(`The browser ended: ${log}`)));
    });
    const [context] = (await chromium.connectOverCDP(endpoint)).contexts();
    context.setDefaultTimeout(30_000);
    return { page: context.pages()[0] ?? (await context.newPage()), kill };
  } catch (error) {
    await kill();
    throw error;
  }
}

test(`after ${kills} kills at random moments, every flow opens and holds all that was shown as saved`, async ({
  baseURL,
}) => {
  test.skip(process.platform === 'win32', 'It kills a process group.');
  test.setTimeout(900_000);
  const profile = mkdtempSync(join(tmpdir(), 'tabloom-kills-'));
  // The browser keeps a large record in a file of its own, and a small one inside its database.
  const flows = [20, 400_000].map((size) => ({ id: `size${size}`, text: 'x'.repeat(size), shownSaved: 0, typed: 0 }));
  const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 900 })), { seed: 9, numRuns: kills });
  let browser = await launch(profile);
  try {
    await browser.page.goto(baseURL!);
    for (const { id, text } of flows) {
      const note = { id: 'note', kind: 'think', config: { text } };
      await openInPage(browser.page, fileOf(chainOf([prompt('a'), note], { id, name: `${id} 0` })));
    }
    for (const [round, moment] of moments.entries()) {
      const { page } = browser;
      const flow = flows[(round + 1) % flows.length];
      await page.goto(`${baseURL}#flow=${flow.id}`);
      await expect(flowName(page)).toHaveValue(new RegExp(flow.id));
      let killed = false;
      const editing = (async () => {
        while (!killed) {
          await flowName(page).fill(`${flow.id} ${++flow.typed}`);
          await page.waitForFunction(() => document.querySelector('[data-testid=save-state]')!.textContent === 'Saved');
          flow.shownSaved = flow.typed;
        }
      })().catch((error) => {
        if (!killed) throw error;
      });
      await expect.poll(() => flow.shownSaved).toBeGreaterThan(0);
      await sleep(moment);
      killed = true;
      await browser.kill();
      await editing;

      browser = await launch(profile);
      for (const { id, shownSaved, typed } of flows) {
        await browser.page.goto(`${baseURL}#flow=${id}`);
        await expect(flowName(browser.page)).toHaveValue(new RegExp(id));
        const kept = Number((await flowName(browser.page).inputValue()).split(' ')[1]);
        expect(kept, `${id} after kill ${round + 1}`).toBeGreaterThanOrEqual(shownSaved);
        expect(kept).toBeLessThanOrEqual(typed);
      }
    }
    for (const { id, text } of flows) {
      await browser.page.goto(`${baseURL}#flow=${id}`);
      await expect(flowName(browser.page)).toHaveValue(new RegExp(id));
      await saved(browser.page);
      expect(JSON.parse(await exported(browser.page)).flows[0].nodes[1].config.text).toBe(text);
    }
  } finally {
    await browser.kill();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
});
