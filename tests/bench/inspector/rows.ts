/** The built page's answer to keys. Typing is timed in processor time, with the processor throttled four times. */
import { expect, type Page } from '@playwright/test';
import { chainOf, code, fileOf, input, prompt } from '../../support/flows.ts';
import { openInPage, saved } from '../../support/page.ts';
import { inPage, tasksDuring } from '../in-page.ts';
import { median, type Row } from '../row.ts';

const size = 1000;
const longestTaskMs = 50;

/** Each node quotes the one before it, and one in ten also the trigger, by name. */
const flow = chainOf([
  { ...input({ name: 'city', default: 'Oslo' }), name: 'Start' },
  ...Array.from({ length: size - 1 }, (_node, n) =>
    prompt(`n${n}`, (n ? `{{n${n - 1}.text}}` : '') + (n % 10 ? '' : " {{$('Start').city}}")),
  ),
]);

/** The main thread's tasks, from the first key until a second after the last. */
async function type(page: Page, node: string, field: string, text: string): Promise<number[]> {
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await page.keyboard.press('g');
  await page
    .getByRole('option')
    .filter({ has: page.getByText(node, { exact: true }) })
    .click();
  const box = page.getByRole('textbox', { name: field, exact: true });
  await box.press('End');
  const tasks = await tasksDuring(page, 4, async () => {
    await page.keyboard.type(text, { delay: 120 });
    await page.waitForTimeout(1000);
  });
  await saved(page);
  await expect(page.getByRole('main')).toContainText(text.slice(0, 6).trim());
  return tasks;
}

async function typing(page: Page): Promise<Row[]> {
  await openInPage(page, fileOf(flow));
  await saved(page);
  const result: Row[] = [];
  for (const [work, node, field, text] of [
    ['a template', 'n0', 'Template', ' travel plan for {{city'],
    ['the name of a node with 100 references', 'Start', 'Node name', ' of the long journey'],
  ]) {
    const tasks = await type(page, node, field, text);
    result.push({
      work: `Longest task while typing ${work}, 1,000 nodes, 4× throttle`,
      tabloom: tasks[0],
      floors: { 'a typical key': median(tasks.slice(0, text.length)) },
      target: { text: `${longestTaskMs} ms`, met: tasks[0] <= longestTaskMs },
    });
  }
  return result;
}

/** Processor time for each key typed at the end of a script, with the checks and the saving that follow the burst. */
async function keyInScript(page: Page, kilobytes: number): Promise<number> {
  const line = (n: number) => `const value${String(n).padStart(6, '0')} = Math.max(inputs.total, 1) * 2;\n`;
  const script = Array.from({ length: (kilobytes * 1000) / line(0).length }, (_, n) => line(n)).join('');
  const node = code('script', script, { inputs: { total: 1 } });
  await openInPage(page, fileOf(chainOf([node], { id: `script-${kilobytes}`, name: `${kilobytes} kB` })));
  await page.locator('[data-node="script"]').dispatchEvent('click');
  const box = page.getByRole('textbox', { name: 'JavaScript', exact: true });
  await box.press('ControlOrMeta+End');
  // The mark of this mistake shows that the whole script has been parsed once.
  await page.keyboard.insertText('inputs.nope;\n');
  await expect(box.locator('.cm-mark-error')).toBeVisible({ timeout: 120_000 });
  const text = 'return 1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9';
  const tasks = await tasksDuring(page, 1, async () => {
    await page.keyboard.type(text, { delay: 80 });
    await page.waitForTimeout(1000);
  });
  await expect(box).toContainText(text);
  await saved(page);
  return tasks.reduce((sum, ms) => sum + ms) / text.length;
}

async function scripts(page: Page): Promise<Row[]> {
  const [small, usual, large] = [
    await keyInScript(page, 1),
    await keyInScript(page, 100),
    await keyInScript(page, 1000),
  ];
  return Object.entries({ '100 kB': usual, '1 MB': large }).map(([length, ms]) => ({
    work: `A key in a script of ${length}`,
    tabloom: ms,
    floors: { 'in 1 kB': small },
    target: { text: 'at most twice that', met: ms <= 2 * small },
  }));
}

/** Presses a key inside the page, and gives the milliseconds until a frame has drawn the selector. */
const untilDrawn = (page: Page, key: object, selector: string) =>
  page.evaluate(`(async () => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await frame();
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', { ...${JSON.stringify(key)}, bubbles: true }));
    do await frame();
    while (!document.querySelector('${selector}'));
    return performance.now() - start;
  })()`) as Promise<number>;

async function opening(page: Page): Promise<Row[]> {
  await openInPage(page, fileOf(flow));
  await saved(page);
  const times = { palette: [] as number[], frame: [] as number[] };
  for (let round = 0; round < 8; round++) {
    times.frame.push(await untilDrawn(page, { key: 'Shift' }, 'main'));
    times.palette.push(await untilDrawn(page, { key: 'k', code: 'KeyK', ctrlKey: true }, 'dialog[open]'));
    await page.keyboard.press('Escape');
    await expect(page.locator('dialog')).toHaveCount(0);
  }
  const [first, ...later] = times.palette;
  const floors = { 'a frame': median(times.frame) };
  return [
    { work: 'Opening the command palette for the first time, 1,000 nodes', tabloom: first, floors },
    { work: 'Opening it again', tabloom: median(later), floors },
  ];
}

export const rows = () => inPage(typing, scripts, opening);
