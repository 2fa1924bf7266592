import type { CDPSession, Page } from '@playwright/test';
import { saveFile, saveFlows, scratch, tabloom } from '../../support/command.ts';
import { chainOf, code, fileOf, input, output, prompt } from '../../support/flows.ts';
import { openInPage, runsStored } from '../../support/page.ts';
import { inPage } from '../in-page.ts';
import { median, race, type Row } from '../row.ts';

const loopOver = (items: number, body: object) =>
  chainOf([
    { id: 'each', kind: 'loop', uses: ['body'], inputs: { items } },
    { ...body, id: 'body' },
  ]);

async function command(): Promise<Row[]> {
  const sample = { kind: 'http', config: { url: 'samples/rates/USD.json?n={{inputs.item}}' } };
  const echo = saveFlows(chainOf([input({ name: 'n' }), output({ n: '{{in.n}}' })]));
  const rows: Row[] = [];
  for (const size of [1000, 10_000]) {
    const [flow, recording] = [saveFlows(loopOver(size, sample)), scratch()];
    const table = saveFile(`n\n${Array.from({ length: size }, (_, index) => index).join('\n')}`);
    const times = await race(
      {
        plain: () => tabloom(['run', flow]),
        record: () => tabloom(['run', flow, '--record', recording]),
        replay: () => tabloom(['run', flow, '--replay', recording]),
        rows: () => tabloom(['run', echo, '--rows', table]),
        one: () => tabloom(['run', echo, '--input', 'n=1']),
      },
      {
        rounds: 3,
        warmUp: 0,
        check({ code, stderr }) {
          if (code !== 0) throw new Error(stderr);
        },
      },
    );
    const count = size.toLocaleString('en');
    rows.push(
      { work: `Record ${count} requests`, tabloom: times.record, floors: { 'not recording': times.plain } },
      { work: `Replay ${count} requests`, tabloom: times.replay, floors: { 'from local files': times.plain } },
      { work: `--rows, ${count} rows`, tabloom: times.rows, floors: { 'one run': times.one } },
    );
  }
  return rows;
}

/** Opens a flow and runs it once, which settles the question of trust. */
async function begin(page: Page, flow: object) {
  await openInPage(page, fileOf(flow));
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('tree').waitFor();
}

/** Presses Run or Stop inside the page, and gives the milliseconds until a frame has drawn the state. */
const press = (page: Page, name: string, state: string, times = 1) =>
  page.evaluate(`(async () => {
    const status = () => document.querySelector('[role=tabpanel] [role=status]');
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const button = () => [...document.querySelectorAll('header button')].find((each) => each.textContent === '${name}');
    let start;
    for (let time = 0; time < ${times}; time++) {
      while (!button()) await frame();
      const before = status();
      start = performance.now();
      button().click();
      do await frame();
      while (status()?.textContent !== '${state}' || ('${name}' === 'Run' && status() === before));
    }
    return performance.now() - start;
  })()`) as Promise<number>;

async function heap(page: Page): Promise<Row[]> {
  const session = await page.context().newCDPSession(page);
  await begin(
    page,
    chainOf([code('make', 'return "x".repeat(20000) + Math.random()'), output({ size: '{{make.length}}' })]),
  );
  const after = async (runs: number) => {
    await press(page, 'Run', 'Succeeded', runs);
    await runsStored(page);
    await session.send('HeapProfiler.collectGarbage');
    const all = (await session.send('Runtime.getHeapUsage')).usedSize / 1e6;
    return { all, data: all - (await codeBytes(session)) / 1e6 };
  };
  const [early, late] = [await after(19), await after(180)];
  return (['all', 'data'] as const).map((part) => ({
    work: `Heap after 200 runs${part === 'data' ? ', less compiled code' : ''}`,
    unit: 'MB',
    tabloom: late[part],
    floors: { 'after 20': early[part] },
    target: { text: 'within 10%', met: late[part] <= early[part] * 1.1 },
  }));
}

/** V8 keeps the machine code for hot functions on the heap, and goes on making it for hundreds of runs. */
async function codeBytes(session: CDPSession) {
  let text = '';
  const add = ({ chunk }: { chunk: string }) => (text += chunk);
  session.on('HeapProfiler.addHeapSnapshotChunk', add);
  await session.send('HeapProfiler.takeHeapSnapshot');
  session.off('HeapProfiler.addHeapSnapshotChunk', add);
  const { snapshot, nodes } = JSON.parse(text);
  const {
    node_fields: fields,
    node_types: [types],
  } = snapshot.meta;
  let bytes = 0;
  for (let at = 0; at < nodes.length; at += fields.length)
    if (types[nodes[at]] === 'code') bytes += nodes[at + fields.indexOf('self_size')];
  return bytes;
}

async function stop(page: Page, work: string, flow: object): Promise<Row[]> {
  await begin(page, flow);
  await press(page, 'Stop', 'Stopped');
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: 4 });
  const rows: Row[] = [];
  // The rest lets the run before be stored, and its worker end.
  for (const [when, restMs] of [
    ['', 2500],
    [', straight after the last Stop', 0],
  ] as const) {
    const times = [];
    for (let round = 0; round < 5; round++) {
      await page.waitForTimeout(restMs);
      await press(page, 'Run', 'Running');
      await page.waitForTimeout(500);
      times.push(await press(page, 'Stop', 'Stopped'));
    }
    const time = median(times);
    rows.push({
      work: `Stop ${work}${when}, throttled 4×`,
      tabloom: time,
      target: { text: '100 ms', met: time <= 100 },
    });
  }
  return rows;
}

export async function rows(): Promise<Row[]> {
  const endless = code('spin', '', { config: { code: 'for (;;);', timeoutMs: 600_000 } });
  const busy = loopOver(100_000, prompt('body', '{{inputs.item}}'));
  busy.nodes.push(endless);
  const inBrowser = await inPage(
    heap,
    (page) => stop(page, 'endless code', chainOf([endless])),
    (page) => stop(page, 'a loop of 100,000 items', busy),
  );
  return [...inBrowser, ...(await command())];
}
