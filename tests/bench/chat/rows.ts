/** The drawer of the built page under load. Tasks are timed in processor time, so a busy machine matters little. */
import { expect as quickly, type Page } from '@playwright/test';
import { connectModel } from '../../support/connect-model.ts';
import { agent, chainOf, code, fileOf, input, output, prompt } from '../../support/flows.ts';
import { chunksOf, says, startModelServer } from '../../support/model-server.ts';
import { button, openInPage, putRecords, saved } from '../../support/page.ts';
import { inPage, tasksDuring } from '../in-page.ts';
import type { Row } from '../row.ts';

const expect = quickly.configure({ timeout: 180_000 });
const longestTaskMs = 50;

const section = (n: number) =>
  `## Part ${n}\n\nThe order **ORD-${n}** was checked against the \`credit limit\`, and [the policy](https://example.com) allows it. 订单已通过校验。\n\n- One *reason*\n- Another reason\n\n| Item | Total |\n|---|---|\n| Tea | ${n} |\n\n\`\`\`js\nconst total = ${n} * 2;\n\`\`\`\n\n`;
const markdown = (characters: number) =>
  Array.from({ length: Math.ceil(characters / section(100).length) }, (_, n) => section(n)).join('');

async function longestTask(what: string, page: Page, rate: number, work: () => Promise<unknown>): Promise<Row> {
  const tasks = await tasksDuring(page, rate, work);
  const [longest] = tasks;
  return {
    work: `Longest task while ${what}, ${rate}× throttle`,
    tabloom: longest,
    floors: { 'the 10th longest': tasks[9] },
    target: { text: `${longestTaskMs} ms`, met: longest <= longestTaskMs },
  };
}

async function streaming(page: Page): Promise<Row[]> {
  const frames = [
    ...chunksOf(says(`${markdown(80_000)}That is all.`)).map((chunk) => JSON.stringify(chunk)),
    '[DONE]',
  ].map((data) => `data: ${data}\n\n`);
  // About 1,000 tokens a second, which is as fast as any provider.
  const bursts = Array.from({ length: Math.ceil(frames.length / 20) }, (_, n) =>
    frames.slice(20 * n, 20 * n + 20).join(''),
  );
  const server = await startModelServer([says(markdown(600), { delayMs: 5 }), { raw: bursts, delayMs: 20 }]);
  try {
    await connectModel(page, server);
    const answer = { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } };
    await openInPage(
      page,
      fileOf(
        chainOf([
          { id: 'chat', kind: 'chat-trigger' },
          agent([], {}, { inputs: { prompt: '{{chat.message}}' } }),
          answer,
        ]),
      ),
    );
    await saved(page);
    const turns = Array.from({ length: 249 }, (_, at) => {
      const [message, text] = [`Question ${at}`, markdown(600)];
      const memory = {
        agent: [
          { role: 'user', content: message },
          { role: 'assistant', content: text },
        ],
      };
      return {
        id: `long/${at}`,
        ownerId: 'main',
        at,
        message,
        inputs: {},
        runId: `${at}`,
        status: 'succeeded',
        output: { text },
        memory,
      };
    });
    await putRecords(page, { conversations: [{ id: 'long', ownerId: 'main', title: 'Long', updatedAt: 0 }, ...turns] });
    await button(page, 'Chat').click();
    const box = page.getByRole('textbox', { name: 'Message' });
    await box.fill('The 499th message');
    await button(page, 'Send').click();
    await expect(page.getByRole('treeitem', { name: /^answer/ })).toBeVisible();
    await page.getByRole('tab', { name: 'History' }).click();
    await expect(page.getByRole('listitem').filter({ hasText: 'Succeeded' })).toBeVisible();
    const kilobytes = /^([\d.]+) kB/.exec(await page.getByText('used by all flows').innerText())![1];
    await page.getByRole('tab', { name: 'Chat' }).click();
    await expect(page.getByRole('treeitem', { name: /^answer/ })).toBeVisible();
    await box.fill('Tell me everything');
    const row = await longestTask(
      '20,000 tokens of Markdown stream into a conversation of 500 messages',
      page,
      4,
      async () => {
        await page.keyboard.press('Enter');
        await expect
          .poll(() => server.requests.length === 2 && server.load.open === 0, { intervals: [200] })
          .toBe(true);
        await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'), null, {
          polling: 500,
          timeout: 0,
        });
        // The turn and its run are stored after it ends.
        await page.waitForTimeout(1500);
      },
    );
    await expect(page.locator('[role=article]').last()).toContainText('That is all.');
    const whole = { 'the conversation': JSON.stringify(turns).length / 1000 };
    return [row, { work: 'The run of a 250th turn in History', unit: 'kB', tabloom: Number(kilobytes), floors: whole }];
  } finally {
    await server.close();
  }
}

async function longTrace(page: Page): Promise<Row[]> {
  const loop = { id: 'loop', kind: 'loop', uses: ['body'], inputs: { items: '{{list}}' } };
  const list = code('list', 'return Array.from({ length: inputs.n }, (_, i) => i)', { inputs: { n: 10_000 } });
  await openInPage(
    page,
    fileOf(
      chainOf([input(), list, loop, prompt('body', 'n={{inputs.item}}'), output({ count: '{{loop.results.length}}' })]),
    ),
  );
  await button(page, 'Run').click();
  await expect(page.getByRole('treeitem', { name: /^out/ })).toBeVisible();
  await button(page, 'Run').focus();
  const running = await longestTask('a loop of 10,000 items runs beside its trace', page, 1, async () => {
    await page.keyboard.press('Enter');
    await page.waitForTimeout(4000);
  });
  await page.getByRole('treeitem', { name: /^loop/ }).locator('[data-toggle]').click();
  const scrolling = await longestTask('10,000 spans scroll at 100 pixels a frame', page, 1, () =>
    page.locator('[role=tree]').evaluate(async (tree) => {
      for (let frame = 0; frame < 300; frame++) {
        tree.scrollTop = 100_000 + 100 * frame;
        await new Promise(requestAnimationFrame);
      }
    }),
  );
  await expect(page.getByRole('treeitem').last()).toContainText(/body #\d{4}/);
  return [running, scrolling];
}

async function batch(page: Page): Promise<Row[]> {
  await openInPage(page, fileOf(chainOf([input({ name: 'n', type: 'number' }), output({ text: 'n={{in.n}}' })])));
  await button(page, 'Chat').click();
  await page.getByRole('tab', { name: 'Batch' }).click();
  const result: Row[] = [];
  for (const size of [10_000, 100_000]) {
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: /^Drop a table/ }).click();
    const buffer = Buffer.from(['n', ...Array.from({ length: size }, (_, n) => n)].join('\n'));
    await (await chooser).setFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer });
    const count = size.toLocaleString('en');
    await button(page, `Run ${count} rows`).click();
    const began = performance.now();
    await page.getByText(`${count} of ${count} done`).waitFor({ timeout: 180_000 });
    result.push({
      work: `A row of a batch of ${count}, run, stored and shown`,
      unit: 'µs',
      tabloom: (1000 * (performance.now() - began)) / size,
    });
    await button(page, 'New batch').click();
  }
  return result;
}

export const rows = () => inPage(streaming, longTrace, batch);
