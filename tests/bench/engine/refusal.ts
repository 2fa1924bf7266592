/** How soon a run that would have more nodes running at once than the limit allows is refused. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileOf, flowOf, prompt, subflowOf } from '../../support/flows.ts';
import { median, type Row } from '../row.ts';

const loop = (id: string, items: number, body: string) => ({
  id,
  kind: 'loop',
  uses: [body],
  inputs: { items },
  config: { concurrency: items },
});
const call = (id: string, subflowId: string) => ({ id, kind: 'subflow', config: { subflowId } });

function nestedLoops(nodes: number) {
  const waiting = { id: 'wait', kind: 'code', config: { code: 'return 1' } };
  return fileOf(flowOf([loop('outer', nodes / 1000, 'inner'), loop('inner', 1000, 'wait'), waiting]));
}

function doublingSubflows(nodes: number) {
  const depth = Math.ceil(Math.log2(nodes));
  const level = (_: unknown, at: number) =>
    flowOf(
      [{ id: 'start', kind: 'subflow-trigger' }, call('a', `s${at + 1}`), call('b', `s${at + 1}`)],
      ['start > a', 'start > b'],
      { id: `s${at}`, published: true },
    );
  const last = subflowOf(`s${depth}`, [], [prompt('work')], {});
  return fileOf(flowOf([call('a', 's0')]), ...Array.from({ length: depth }, level), last);
}

/** In a process of its own, so that the peak memory is this run's. */
function refuse(file: object): { ms: number; megabytes: number } {
  const script = `
    import { loadFlow, runFlow } from '${new URL('../../../dist/node/index.js', import.meta.url).href}';
    const start = performance.now();
    const { error } = await runFlow(loadFlow(${JSON.stringify(file)}));
    console.log(JSON.stringify([error?.code, performance.now() - start, process.resourceUsage().maxRSS / 1024]));`;
  const [code, ms, megabytes] = JSON.parse(
    String(execFileSync(process.execPath, ['--input-type=module', '-e', script])),
  );
  assert.equal(code, 'run.tooBusy');
  return { ms, megabytes };
}

export function refusalRows(rounds = 3): Row[] {
  return Object.entries({ 'nested loops': nestedLoops, 'doubling subflows': doublingSubflows }).flatMap(
    ([name, make]) => {
      const pairs = Array.from({ length: rounds }, () => [refuse(make(500_000)), refuse(make(5_000_000))]);
      return (['ms', 'megabytes'] as const).map((measure): Row => {
        const [usual, large] = [0, 1].map((size) => median(pairs.map((pair) => pair[size][measure])));
        return {
          work: `Refusing 5,000,000 nodes in ${name}${measure === 'ms' ? '' : ', peak memory'}`,
          unit: measure === 'ms' ? 'ms' : 'MB',
          tabloom: large,
          floors: { '500,000 nodes': usual },
          target: { text: 'at most twice the cost for 500,000', met: large <= 2 * usual },
        };
      });
    },
  );
}
