import { expect, type Page } from '@playwright/test';
import { chainOf, fileOf, input, output, prompt } from '../../support/flows.ts';
import { button, openInPage, putRecords, saved, storedRecords } from '../../support/page.ts';
import { inPage, shows, tasksDuring } from '../in-page.ts';
import type { Row } from '../row.ts';

const size = 10_000;
const cases = Array.from({ length: size }, (_, n) => ({ n: `case ${n}`, expected: `case ${n}` }));
const checks = [{ type: 'equals', field: 'text', value: '{{row.expected}}' }];
const nodes = [input({ name: 'n' }), prompt('echo', '{{in.n}}'), output({ text: '{{echo.text}}' })];
const variants = [{ type: 'draft' }, ...['b', 'c', 'd'].map((model) => ({ type: 'model', model }))];

/** Stores a finished evaluation, as making its 40,000 runs would take most of the suite's time. */
async function storeEvaluation(page: Page) {
  const [{ id: ownerId }] = (await storedRecords(page, ['flows'])).flows.filter(({ name }: any) => name === 'Large');
  const cells = cases.flatMap(({ n }, row) =>
    variants.map((_, variant) => ({
      row,
      variant,
      repeat: 0,
      output: { text: n },
      grades: [{}],
      durationMs: row % 900,
      status: row % (7 + variant) ? 'passed' : 'failed',
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
      cost: 1e-4 * (variant + 1),
    })),
  );
  const part = (name: string, value: unknown) => ({ id: `e/${name}`, ownerId: 'e', text: JSON.stringify(value) });
  await putRecords(page, {
    evaluations: [{ id: 'e', ownerId, startedAt: 1, rows: size, repeats: 1, variants, spent: 10, bytes: 0 }],
    evaluationParts: [part('source', { cases, checks, stubs: [], files: [] }), part('cells-1', cells)],
  });
}

const scroll = (page: Page, table: string) =>
  page.evaluate(async (label) => {
    const scroller = document.querySelector(`[role=table][aria-label="${label}"]`)!.parentElement!;
    for (let frame = 0; frame < 120; frame++) {
      scroller.scrollTop += 100;
      await new Promise(requestAnimationFrame);
    }
  }, table);

function longest(work: string, [tabloom]: number[], limit: number): Row {
  return { work: `${work}, longest task`, tabloom, target: { text: `under ${limit} ms`, met: tabloom < limit } };
}

async function grid(page: Page): Promise<Row[]> {
  await openInPage(page, fileOf(chainOf(nodes, { name: 'Large', evaluation: { cases, checks } })));
  await saved(page);
  await storeEvaluation(page);
  const start = performance.now();
  await button(page, 'Evaluate').click();
  await shows(page, '[role=rowheader]', 'case 1');
  const opening = performance.now() - start;
  const scrolling = await tasksDuring(page, 1, () => scroll(page, 'Cases by variants'));
  await expect(page.getByRole('rowheader', { name: /case 360/ })).toBeVisible();
  const filtering = await tasksDuring(page, 1, async () => {
    await page.evaluate(`document.querySelectorAll('section [type=radio]')[2].click()`);
    await page.waitForFunction((all) => Number(document.querySelector('[role=table]')!.ariaRowCount) < all, size);
  });
  await page.getByRole('tab', { name: 'Set up' }).click();
  await page.getByLabel('n of case 2', { exact: true }).focus();
  const typing = await tasksDuring(page, 1, () => page.keyboard.type('typed', { delay: 50 }));
  return [
    { work: 'Open a result of 10,000 cases by 4 variants', tabloom: opening },
    longest('Scroll it 100 px a frame', scrolling, 17),
    longest('Filter it to what got worse', filtering, 50),
    longest('Type in one of 10,000 cases', typing, 50),
  ];
}

export const rows = (): Promise<Row[]> => inPage(grid);
