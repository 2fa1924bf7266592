/** The same jobs through the library, the command and the page, at a usual size and ten times that. */
import assert from 'node:assert/strict';
import type { Page } from '@playwright/test';
import { evaluate, loadFlow, openStore, runFlow } from '../../../dist/node/index.js';
import { saveFile, scratch, tabloom } from '../../support/command.ts';
import { chainOf, fileOf, input, output, prompt } from '../../support/flows.ts';
import { button, openInPage, saved } from '../../support/page.ts';
import { inPage, shows } from '../in-page.ts';
import { race, type Row } from '../row.ts';
import { jobs, type Job } from './jobs.ts';

type Times = Record<'library' | 'command' | 'page', number>;

const answer = { answer: 'Done' };
const flowFile = (nodes: object[], more?: object) => ({ ...fileOf(chainOf(nodes, more)), version: 2 });
const savedFlow = (flow: object) => saveFile(JSON.stringify(flow), 'flow.tabloom.json');

/** From the click that `prepare` gives until `finish` returns, in a new profile, so it includes loading on demand. */
async function timeInPage(flow: object, prepare: (page: Page) => Promise<() => Promise<unknown>>): Promise<number> {
  const [{ tabloom: time }] = await inPage(async (page) => {
    await openInPage(page, flow);
    await saved(page);
    // At once, where Playwright's own handler would add its polling to the time.
    await page.evaluate(() =>
      new MutationObserver(() =>
        [...document.querySelectorAll<HTMLElement>('dialog button')]
          .find(({ textContent }) => textContent === 'Trust and run')
          ?.click(),
      ).observe(document.body, { childList: true, subtree: true }),
    );
    const work = await prepare(page);
    const start = performance.now();
    await work();
    return { work: '', tabloom: performance.now() - start };
  });
  return time;
}

async function timeJob({ nodes, file: makeFile, asks }: Job, size: number): Promise<Times> {
  const [flow, file, expected] = [flowFile(nodes(size)), makeFile?.(size), `Done ${size}`];
  const bytes = file && Buffer.from(await file.arrayBuffer());
  const args = ['run', savedFlow(flow), '--json', ...(bytes ? ['--input', `file=${saveFile(bytes, file.name)}`] : [])];

  async function library() {
    const [program, store] = [loadFlow(flow), openStore(scratch('store'))];
    const first = await runFlow(program, { store, inputs: file && { file } });
    if (!asks) return first;
    return runFlow(program, { checkpoint: first.checkpoint, answers: { [first.waiting[0].id]: answer } });
  }
  async function command() {
    const all = [...args, '--store', scratch('store'), '--checkpoint', scratch('checkpoint.json')];
    const [first] = (await tabloom(all)).lines();
    if (!asks) return first;
    return (await tabloom([...all, '--answer', `${first.waiting[0].id}=${JSON.stringify(answer)}`])).lines()[0];
  }
  const check = (result: any) => assert.equal(result.output.done, expected, result.error?.message);

  const page = await timeInPage(flow, async (page) => {
    const dialog = page.getByRole('dialog');
    if (!bytes)
      return async () => {
        await button(page, 'Run').click();
        if (asks) {
          await dialog.getByRole('textbox').fill(answer.answer);
          await button(dialog, 'Submit').click();
        }
        await shows(page, '[role=tabpanel]', expected);
      };
    await button(page, 'Run').click();
    const opener = dialog.getByRole('button', { name: /^Choose a file/ });
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), opener.click()]);
    return async () => {
      await chooser.setFiles(saveFile(bytes, file.name));
      await dialog.getByRole('button', { name: /^Remove/ }).waitFor();
      await button(dialog, 'Run').click();
      await shows(page, '[role=tabpanel]', expected);
    };
  });
  return { ...(await race({ library, command }, { rounds: 3, warmUp: 0, check })), page };
}

async function timeEvaluation(size: number): Promise<Times> {
  const cases = Array.from({ length: size }, (_, n) => ({ n: `case ${n}`, expected: `case ${n}` }));
  const checks = [{ type: 'equals', field: 'text', value: '{{row.expected}}' }];
  const nodes = [input({ name: 'n' }), prompt('echo', '{{in.n}}'), output({ text: '{{echo.text}}' })];
  const flow = flowFile(nodes, { evaluation: { cases, checks } });
  const args = ['eval', savedFlow(flow), '--json'];
  const times = await race(
    {
      library: () => evaluate(loadFlow(flow)),
      command: async () => (await tabloom(args, { XDG_STATE_HOME: scratch('state') })).lines()[0],
    },
    { rounds: 3, warmUp: 0, check: ({ variants }) => assert.equal(variants[0].passed, size) },
  );
  const page = await timeInPage(flow, async (page) => {
    await button(page, 'Evaluate').click();
    await button(page, 'Start the evaluation').waitFor();
    return async () => {
      await button(page, 'Start the evaluation').click();
      await shows(page, 'section', `${size.toLocaleString('en')} of ${size.toLocaleString('en')}`);
    };
  });
  return { ...times, page };
}

export async function rows(): Promise<Row[]> {
  const all = [
    ...jobs.map((job) => ({ ...job, time: (size: number) => timeJob(job, size) })),
    { work: 'Cases of an evaluation', sizes: [1000, 10_000], time: timeEvaluation },
  ];
  const result: Row[] = [];
  for (const { work, sizes, time } of all) {
    const [usual, large] = [await time(sizes[0]), await time(sizes[1])];
    for (const through of ['library', 'command', 'page'] as const) {
      const growth = large[through] / usual[through];
      result.push({
        work: `${work}: ${sizes[1].toLocaleString('en')}, ${through}`,
        tabloom: large[through],
        floors: { 'a tenth as many': usual[through] },
        target: { text: `at most 12× (${growth.toFixed(1)}×)`, met: growth <= 12 },
      });
    }
  }
  return result;
}
