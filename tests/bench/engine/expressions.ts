import assert from 'node:assert/strict';
import { loadFlow, runFlow } from '../../../dist/node/index.js';
import { race, type Row } from '../row.ts';

const size = 300;

/** A chain in which each node's text is written by `template` from the one before. */
function chainOf(template: (before: string) => string, inputs = {}) {
  const fields = [{ name: 'text' }, { name: 'rows', type: 'array', default: [] }];
  const steps = Array.from({ length: size }, (_, i) => ({
    id: `n${i + 1}`,
    kind: 'prompt',
    config: { template: template(`n${i}`) },
  }));
  const nodes = [{ id: 'n0', kind: 'input', config: { fields } }, ...steps];
  const edges = steps.map(({ id }, i) => ({ from: `n${i}`, to: id }));
  const flow = loadFlow({ format: 'tabloom', version: 2, flows: [{ id: 'bench', nodes, edges }] });
  return async () => (await runFlow(flow, { inputs: { text: '.', ...inputs } })).nodes[`n${size}`].output.text;
}

export async function expressionRows(): Promise<Row[]> {
  const rows = Array.from({ length: 10_000 }, (_, id) => ({ id, name: `Row ${id}` }));
  const times = await race(
    {
      reference: chainOf((id) => `{{${id}.text}}.`),
      fallback: chainOf((id) => `{{${id}.text ?? "none"}}.`),
      one: chainOf((id) => `{{${id}.text + "."}}`),
      five: chainOf((id) => `{{${id}.text + "."}}${`{{${id}.text.slice(0, 0)}}`.repeat(4)}`),
      beside: chainOf((id) => `{{${id}.text + (n0.rows[9].id === 9 ? "." : "")}}`, { rows }),
      // A run checks its input once, which is no part of any expression's cost.
      input: chainOf((id) => `{{${id}.text}}.`, { rows }),
    },
    { check: (text, name) => assert.equal(text, '.'.repeat(size + 1), `${name} did other work`) },
  );
  const row = (work: string, ms: number, most: number, count = size): Row => {
    const each = (ms * 1000) / count;
    return { work, unit: 'µs', tabloom: each, target: { text: `under ${most} µs`, met: each < most } };
  };
  return [
    row('A node with a reference', times.reference, 10),
    row('A node with a reference and a fallback', times.fallback, 10),
    row('A node with a simple expression', times.one, 300),
    row('Each of five expressions in one node', times.five, 300, 5 * size),
    row('An expression that reads one cell of 10,000 rows', times.beside - times.input + times.reference, 300),
  ];
}
