import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { median, type Row } from '../row.ts';
import { bareQueue, tabloomFile, type Graph } from './graphs.ts';

const library = new URL('../../../dist/node/index.js', import.meta.url);

/** Loads the flow in a new process, pauses, and times its one run. */
function firstRun(graph: Graph, pauseMs: number): number {
  const script = `
    import { loadFlow, runFlow } from '${library}';
    const flow = loadFlow(${JSON.stringify(tabloomFile(graph))});
    if (${pauseMs} > 0) await new Promise((done) => setTimeout(done, ${pauseMs}));
    const start = performance.now();
    const { nodes } = await runFlow(flow);
    console.log(JSON.stringify({ ms: performance.now() - start, nodes }));`;
  const { ms, nodes } = JSON.parse(
    execFileSync(process.execPath, ['--input-type=module'], { input: script, encoding: 'utf8' }),
  );
  assert.equal(nodes[graph.at(-1)!.id].output.text, bareQueue(graph)().text);
  return ms;
}

export function firstRunRows(graph: Graph, path: number): Row[] {
  return Object.entries({ 'straight after loading': 0, 'half a second after loading': 500 }).map(([when, pauseMs]) => {
    const ms = median(Array.from({ length: 5 }, () => firstRun(graph, pauseMs)));
    return {
      work: `The same as a process’s first run, ${when}`,
      tabloom: ms,
      floors: { 'the critical path': path },
      target: { text: `within 10% of the path (${((ms / path - 1) * 100).toFixed(1)}%)`, met: ms <= path * 1.1 },
    };
  });
}
