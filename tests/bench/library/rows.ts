import { chromium, type Page } from '@playwright/test';
import { chromeArgs, chromePath } from '../../support/browser.ts';
import { chainOf, fileOf, prompt } from '../../support/flows.ts';
import { hostPage } from '../../support/page-host.ts';
import { downloaded, dropFile, flowName, fromFlowMenu, putRecords, storedRecords } from '../../support/page.ts';
import { busyTime, shows } from '../in-page.ts';
import { median, race, type Row } from '../row.ts';

const chain = (id: string, size: number) =>
  chainOf(
    Array.from({ length: size }, (_, index) => prompt(`n${index}`, `Step ${index} of a flow with ordinary prompts.`)),
    { id, name: id },
  );

async function listing(visit: () => Promise<Page>): Promise<Row[]> {
  const pages: Page[] = [];
  for (const count of [1, 1000, 10_000]) {
    const page = await visit();
    const [model] = (await storedRecords(page)).flows;
    const ids = Array.from({ length: count }, (_, index) => `Flow ${index}`);
    await putRecords(page, {
      flows: ids.map((id) => ({ ...model, id, name: id })),
      drafts: ids.map((id) => ({ id, text: JSON.stringify(fileOf(chain(id, 20))) })),
    });
    pages.push(page);
  }
  const open = (page: Page) => async () => {
    await page.reload();
    await page.getByRole('tab', { name: 'Flows' }).dispatchEvent('click');
    await shows(page, 'li a', 'Flow 0');
  };
  const times = await race(
    { one: open(pages[0]), usual: open(pages[1]), large: open(pages[2]) },
    { rounds: 5, warmUp: 1 },
  );
  for (const page of pages) await page.close();
  const floors = { 'with one flow': times.one };
  return [
    { work: 'Load the page and list 1,000 flows', tabloom: times.usual, floors },
    { work: 'Load the page and list 10,000 flows', tabloom: times.large, floors },
  ];
}

async function oneFlow(page: Page, size: number): Promise<Row[]> {
  const nodes = `${size.toLocaleString('en')} nodes`;
  const file = fileOf(chain('Large', size));
  const importing = await busyTime(page, async () => {
    await dropFile(page, file);
    await shows(page, '[role=status]', 'Imported');
  });
  await fromFlowMenu(page, 'Export');
  await shows(page, 'dialog', 'Download');
  const exporting = await busyTime(page, () => downloaded(page.getByRole('button', { name: 'Download' })));

  // Without timers, an edit waits until the tab is hidden, so that saving is measured alone.
  await page.evaluate(`window.setTimeout = () => 0; window.flow = ${JSON.stringify(file.flows[0])}; 0`);
  const [saves, plain] = [[], []] as number[][];
  for (let round = 0; round < 7; round++) {
    await flowName(page).fill(`Large ${round}`);
    await shows(page, '[data-testid=save-state]', 'Saving');
    const save = async () => {
      await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
      await shows(page, '[data-testid=save-state]', 'Saved');
    };
    const put = () =>
      page.evaluate(`new Promise((resolve) => {
        indexedDB.open('tabloom').onsuccess = ({ target: { result } }) => {
          const transaction = result.transaction('pins', 'readwrite');
          transaction.objectStore('pins').put(flow);
          transaction.oncomplete = () => resolve(result.close());
        };
      })`);
    saves.push(await busyTime(page, save));
    plain.push(await busyTime(page, put));
  }
  await page.close();
  return [
    {
      work: `Autosave, ${nodes}, main thread`,
      tabloom: median(saves),
      floors: { 'a bare IndexedDB put': median(plain) },
    },
    { work: `Import, lay out and show ${nodes}, main thread`, tabloom: importing },
    { work: `Export ${nodes}, main thread`, tabloom: exporting },
  ];
}

export async function rows(): Promise<Row[]> {
  const host = await hostPage();
  const browser = await chromium.launch({ executablePath: chromePath(), args: chromeArgs });
  async function visit() {
    const page = await browser.newPage({ locale: 'en-US', serviceWorkers: 'block' });
    // tsx wraps named functions in a call to this, also those that are sent to the page.
    await page.addInitScript('window.__name = (value) => value');
    await page.goto(host.url);
    await flowName(page).waitFor();
    return page;
  }
  try {
    return [
      ...(await listing(visit)),
      ...(await oneFlow(await visit(), 1000)),
      ...(await oneFlow(await visit(), 10_000)),
    ];
  } finally {
    await browser.close();
    host.close();
  }
}
