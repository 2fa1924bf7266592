/** Work that has no peer here, at its usual size and at ten times that. Each includes loading the file. */
import assert from 'node:assert/strict';
import { loadFlow, runFlow } from '../../../dist/node/index.js';
import { agent, chainOf, fileOf, flowOf, prompt, subflowOf, tool } from '../../support/flows.ts';
import { median, race, type Row } from '../row.ts';

const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const loop = (id: string, items: number, body: string) => ({ id, kind: 'loop', uses: [body], inputs: { items } });
const call = (id: string, subflowId: string) => ({ id, kind: 'subflow', config: { subflowId } });
const body = prompt('work', 'Item {{inputs.item}}');
const subflow = (id: string) => subflowOf(id, [], [prompt('work')], { text: '{{work.text}}' });

/** Each runs the node `work` once for every unit of its size. */
const files: Record<string, (size: number) => object> = {
  'item of a loop': (size) => fileOf(flowOf([loop('loop', size, 'work'), body])),
  'item of nested loops': (size) =>
    fileOf(flowOf([loop('outer', size / 10, 'inner'), loop('inner', 10, 'work'), body])),
  'subflow call': (size) => fileOf(flowOf([loop('loop', size, 'call'), call('call', 's')]), subflow('s')),
  'call to a subflow of its own': (size) =>
    fileOf(flowOf(times(size, (i) => call(`call${i}`, `s${i}`))), ...times(size, (i) => subflow(`s${i}`))),
};

function running(file: object, size: number) {
  return async () => {
    let ran = 0;
    const onEvent = ({ subject }) => (ran += Number(subject?.nodeId === 'work'));
    assert.deepEqual([(await runFlow(loadFlow(file), { onEvent })).status, ran], ['succeeded', size]);
  };
}

function checkingSharedTool(size: number) {
  const pair = (i: number) => [agent(['work'], {}, { id: `agent${i}` }), prompt(`read${i}`, '{{work.text}}')];
  const file = fileOf(chainOf([...times(size / 2 - 1, pair).flat(), { ...body, tool: tool('work') }]));
  return () => loadFlow(file);
}

async function growth(work: string, make: (size: number) => () => unknown): Promise<Row> {
  const { usual, large } = await race({ usual: make(1000), large: make(10_000) }, { rounds: 7 });
  return {
    work: `${work}, among 10,000`,
    unit: 'µs',
    tabloom: large / 10,
    floors: { 'among 1,000': usual },
    target: { text: 'at most twice the cost among 1,000', met: large / 10 <= 2 * usual },
  };
}

/** The median of the hundred rounds up to the 10,000th, against that of those around the 100th in the same runs. */
async function lateRounds(): Promise<Row> {
  const config = { until: '{{work.text === "n9999"}}', maxRounds: 10_000 };
  const flow = loadFlow(
    fileOf(flowOf([{ id: 'again', kind: 'repeat', uses: ['work'], config }, prompt('work', 'n{{inputs.index}}')])),
  );
  const [early, late]: number[][] = [[], []];
  for (let run = -1; run < 5; run++) {
    const starts: number[] = [];
    const { nodes } = await runFlow(flow, {
      onEvent: ({ type }) => type === 'progress' && starts.push(performance.now()),
    });
    assert.equal(nodes.again.output.rounds, 10_000);
    if (run < 0) continue;
    const hundredFrom = (first: number) => times(100, (i) => (starts[first + i + 1] - starts[first + i]) * 1000);
    early.push(...hundredFrom(50));
    late.push(...hundredFrom(9899));
  }
  return {
    work: "A Repeat's 10,000th round, with an expression as its condition",
    unit: 'µs',
    tabloom: median(late),
    floors: { 'the 100th': median(early) },
    target: { text: 'at most 1.25 times the 100th', met: median(late) <= 1.25 * median(early) },
  };
}

export async function growthRows(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, make] of Object.entries(files))
    rows.push(await growth(`Each ${name}`, (size) => running(make(size), size)));
  return [
    ...rows,
    await growth('Checking each node that calls or reads one tool', checkingSharedTool),
    await lateRounds(),
  ];
}
