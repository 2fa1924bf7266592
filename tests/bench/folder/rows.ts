import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { writeFlowYaml } from '../../../src/adapters/flow-file/yaml/flow.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { chromeArgs, chromePath } from '../../support/browser.ts';
import { scratch, startEditor } from '../../support/command.ts';
import { flowName } from '../../support/page.ts';
import { shows } from '../in-page.ts';
import { median, type Row } from '../row.ts';

const template = restoreFile(
  JSON.parse(readFileSync(new URL('../../../public/templates/order-support.tabloom.json', import.meta.url), 'utf8')),
);
const model = writeFlowYaml(
  { ...template, flows: [{ ...template.flows[0], id: 'flow-N', name: 'Flow-N' }] },
  './tabloom.schema.json',
);

function folderOf(count: number): string {
  const root = scratch('flows');
  mkdirSync(root);
  for (let index = 0; index < count; index++)
    writeFileSync(join(root, `f${index}.tabloom.yaml`), model.replaceAll('low-N', `low-${index}`));
  writeFileSync(join(root, 'tabloom.schema.json'), '{}');
  return root;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const named = (page: Page, name: string) =>
  page.waitForFunction(
    (wanted) => document.querySelector<HTMLInputElement>('[aria-label="Flow name"]')?.value === wanted,
    name,
  );

export async function rows(): Promise<Row[]> {
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  async function visit(count: number) {
    const root = folderOf(count);
    const { child, url } = await startEditor(['--folder', root]);
    const page = await browser.newPage({ locale: 'en-US', serviceWorkers: 'block' });
    // On a busy machine, the first visit to a large folder outlasts the usual limit.
    page.setDefaultTimeout(120_000);
    // tsx wraps named functions in a call to this, also those that are sent to the page.
    await page.addInitScript('window.__name = (value) => value');
    try {
      const first = await timed(async () => (await page.goto(url, { waitUntil: 'commit' }), named(page, 'Flow-0')));
      const rest = await timed(async () => {
        await page.getByRole('tab', { name: 'Flows' }).dispatchEvent('click');
        // The files are read in the order of their names.
        await page.getByPlaceholder('Search flows').fill(`Flow-${count - 1}`);
        await shows(page, 'li a', `Flow-${count - 1}`);
      });
      const again = await timed(async () => {
        await page.reload({ waitUntil: 'commit' });
        await page.getByRole('tab', { name: 'Flows' }).dispatchEvent('click');
        await shows(page, 'li a', 'Flow-');
      });
      await sleep(1000);
      const path = join(root, 'f0.tabloom.yaml');
      writeFileSync(path, readFileSync(path, 'utf8').replace('Flow-0', 'Outside'));
      const appears = await timed(() => named(page, 'Outside'));
      const stamps = () => readdirSync(root).map((name) => `${name} ${statSync(join(root, name)).mtimeMs}`);
      const before = new Set(stamps());
      await flowName(page).fill('Inside');
      for (let tries = 0; !readFileSync(path, 'utf8').includes('Inside') && tries < 200; tries++) await sleep(25);
      await sleep(500);
      return {
        first,
        whole: first + rest,
        again,
        appears,
        written: stamps().filter((stamp) => !before.has(stamp)).length,
      };
    } finally {
      await page.close();
      child.kill();
    }
  }
  try {
    const [one, many] = [[], []] as Awaited<ReturnType<typeof visit>>[][];
    for (let round = 0; round < 3; round++) {
      one.push(await visit(1));
      many.push(await visit(1000));
    }
    const row = (work: string, key: 'first' | 'whole' | 'again' | 'appears'): Row => {
      const [tabloom, floor] = [many, one].map((visits) => median(visits.map((each) => each[key])));
      return { work, tabloom, floors: { 'with one flow': floor }, target: { text: 'under 1 s', met: tabloom < 1000 } };
    };
    const written = Math.max(...many.map((each) => each.written));
    return [
      row('Load the page and show the first of a folder’s 1,000 flows, first visit', 'first'),
      row('The same until all are in the library', 'whole'),
      row('Load the page and list them on a later visit', 'again'),
      row('An outside change reaches the canvas, among 1,000 flows', 'appears'),
      {
        work: 'Files written by a save, among 1,000 flows',
        unit: '',
        tabloom: written,
        target: { text: '1', met: written === 1 },
      },
    ];
  } finally {
    await browser.close();
  }
}
