import { expect, type Page } from '@playwright/test';
import { connectModel } from '../../support/connect-model.ts';
import { agent, chainOf, code, fileOf, prompt, tool } from '../../support/flows.ts';
import { calls, says, startModelServer, status } from '../../support/model-server.ts';
import { button, dropFile, flowName, openInPage, storedRecords } from '../../support/page.ts';
import { busyTime, inPage, shows } from '../in-page.ts';
import { median, type Row } from '../row.ts';

/** About 100 bytes each, and no two alike. */
const orders = (kilobytes: number) =>
  Array.from({ length: kilobytes * 10 }, (_, id) => ({
    id,
    customer: `Customer ${id}`,
    note: `${id} `.padEnd(54, 'x'),
  }));

async function storedSize(page: Page, work: string, body: object, flowFor: (url: string) => object): Promise<Row> {
  const api = await startModelServer(() => status(200, body));
  await openInPage(page, fileOf(flowFor(`${api.baseURL}/responses`)));
  await button(page, 'Run').click();
  const stored = async () => (await storedRecords(page, ['runs'])).runs[0];
  await page.getByRole('tree').waitFor();
  await expect.poll(async () => (await stored())?.status, { timeout: 120_000 }).toBe('succeeded');
  await api.close();
  const [size, distinct] = [(await stored()).bytes / 1000, JSON.stringify(body).length / 1000];
  return {
    work: `Stored run: ${work}`,
    unit: 'kB',
    tabloom: size,
    floors: { 'the response': distinct },
    target: { text: 'within 2×', met: size <= 2 * distinct },
  };
}

const throughCode = (kilobytes: number) => (page: Page) =>
  storedSize(page, 'a response through five Code nodes', { orders: orders(kilobytes) }, (url) =>
    chainOf([
      { id: 'get', kind: 'http', config: { url } },
      ...[1, 2, 3, 4, 5].map((step) =>
        code(`c${step}`, `return { ...inputs.data, step: ${step} }`, {
          inputs: { data: step === 1 ? '{{get.body}}' : `{{c${step - 1}}}` },
        }),
      ),
    ]),
  );

const throughAgent = (kilobytes: number) => async (page: Page) => {
  const model = await startModelServer([calls('orders'), calls('orders'), calls('orders'), says('Done.')]);
  await connectModel(page, model);
  const row = await storedSize(page, 'an agent that fetches it three times', { orders: orders(kilobytes) }, (url) =>
    chainOf([agent(['get']), { id: 'get', kind: 'http', config: { url }, tool: tool('orders', {}) }]),
  );
  await model.close();
  return row;
};

/** A key typed in the flow's name, until it is on disk. Each saved test holds 20 kB. */
async function savedKey(first: Page): Promise<Row[]> {
  await first.goto('./');
  const counts = [0, 50, 500];
  const pages: Page[] = [];
  for (const count of counts) {
    const page = await first.context().browser()!.newPage({ locale: 'en-US', serviceWorkers: 'block' });
    await page.goto(first.url().split('#')[0]);
    await flowName(page).waitFor();
    const tests = Array.from({ length: count }, (_, index) => ({
      id: `t${index}`,
      name: `Test ${index}`,
      turns: [{ inputs: { lines: Array.from({ length: 500 }, (_, line) => ({ line, text: `of test ${index}` })) } }],
    }));
    await dropFile(page, fileOf(chainOf([prompt('a')], { tests })));
    await shows(page, '[role=status]', 'Imported');
    await flowName(page).focus();
    pages.push(page);
  }
  const times = counts.map((): number[] => []);
  for (let round = 0; round < 11; round++)
    for (const [index, page] of pages.entries()) {
      const key = async () => {
        await page.keyboard.press('x');
        await page.waitForTimeout(300);
        await shows(page, '[data-testid=save-state]', 'Saved');
      };
      times[index].push(await busyTime(page, key));
    }
  for (const page of pages) await page.close();
  const [none, ...others] = times.map(median);
  return others.map((time, index) => ({
    work: `Type and save a key, ${counts[index + 1]} saved tests, main thread`,
    tabloom: time,
    floors: { 'with none': none },
    target: { text: 'within 1.5×', met: time <= 1.5 * none },
  }));
}

export function rows(): Promise<Row[]> {
  return inPage(...[200, 2000].map(throughCode), ...[200, 2000].map(throughAgent), savedKey);
}
