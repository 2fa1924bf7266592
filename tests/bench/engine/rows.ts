import assert from 'node:assert/strict';
import { loadFlow } from '../../../dist/node/index.js';
import { race, type Row } from '../row.ts';
import {
  bareQueue,
  branches,
  chain,
  fan,
  langGraph,
  rivet,
  runTabloom,
  tabloom,
  tabloomFile,
  type Graph,
} from './graphs.ts';
import { firstRunRows } from './first-run.ts';
import { growthRows } from './growth.ts';
import { refusalRows } from './refusal.ts';
import { startUp } from './start-up.ts';
import { expressionRows } from './expressions.ts';

function checkFor(graph: Graph) {
  const expected = bareQueue(graph)();
  return (result, name) => assert.deepEqual(result, expected, `${name} did other work`);
}

async function against(work: string, graph: Graph, target: number): Promise<Row[]> {
  const file = tabloomFile(graph);
  const contenders = {
    ours: tabloom(graph),
    loaded: () => runTabloom(loadFlow(file), graph),
    Rivet: rivet(graph),
    LangGraph: langGraph(graph),
    'a bare queue': bareQueue(graph),
  };
  const { ours, loaded, Rivet, LangGraph, ...floors } = await race(contenders, {
    rounds: 15,
    warmUp: 10,
    check: checkFor(graph),
  });
  return [
    { work, tabloom: ours, peers: { Rivet, LangGraph }, floors, target },
    {
      work: `${work}, validating and compiling the file each time`,
      tabloom: loaded,
      peers: { Rivet, LangGraph },
      target,
    },
  ];
}

async function overhead(name: string, graph: Graph): Promise<Row> {
  const times = await race({ ours: tabloom(graph), queue: bareQueue(graph) }, { rounds: 15, check: checkFor(graph) });
  const [ours, queue] = [times.ours, times.queue].map((ms) => (ms * 1000) / graph.length);
  return {
    work: `Each node of a ${name}`,
    unit: 'µs',
    tabloom: ours,
    floors: { 'a bare queue': queue },
    target: { text: 'under 10 µs', met: ours < 10 },
  };
}

const unevenBranches = branches([
  [400, 40, 40, 40],
  [40, 400, 40, 40],
  [40, 40, 400, 40],
  [40, 40, 40, 400],
]);
const path = 520;

async function uneven(): Promise<Row> {
  const graph = unevenBranches;
  const contenders = { ours: tabloom(graph), Rivet: rivet(graph), LangGraph: langGraph(graph) };
  const { ours, ...peers } = await race(contenders, { rounds: 5, warmUp: 1, check: checkFor(graph) });
  const target = { text: `within 2% of the path (${((ours / path - 1) * 100).toFixed(1)}%)`, met: ours <= path * 1.02 };
  return { work: 'Four uneven branches', tabloom: ours, peers, floors: { 'the critical path': path }, target };
}

export async function rows(): Promise<Row[]> {
  const all = [...(await against('Chain of 500', chain(500), 20)), ...(await against('Fan of 1,000', fan(1000), 25))];
  for (const size of [1000, 10_000]) {
    for (const shape of [chain, fan])
      all.push(await overhead(`${shape.name} of ${size.toLocaleString('en')}`, shape(size)));
  }
  return [
    ...all,
    await uneven(),
    ...firstRunRows(unevenBranches, path),
    ...(await expressionRows()),
    ...(await growthRows()),
    ...refusalRows(),
    await startUp(),
  ];
}
