import { expect, test } from 'vitest';
import { chainOf, code, input } from '../support/flows.ts';
import { run } from '../support/run.ts';

const id = '7615917337495251231';

test('code gets a large integer as a BigInt from a number field, and as text from a text field', async () => {
  const types = code('types', 'return [typeof inputs.n, typeof inputs.t, inputs.n + 1n]', {
    inputs: { n: '{{in.n}}', t: '{{in.t}}' },
  });
  const flow = chainOf([input({ name: 'n', type: 'number' }, { name: 't' }), types]);
  const { nodes } = await run(flow, { inputs: { n: id, t: id } });
  expect(nodes.types.output).toEqual(['bigint', 'string', '7615917337495251232']);
});

test('a result with NaN stops the flow, and names the place', async () => {
  const flow = chainOf([code('cutoff', 'return { before: Date.parse("31.01.2027") }'), code('next', 'return 1')]);
  const { error, eventsOf } = await run(flow);
  expect(error!.message).toContain('NaN at result.before');
  expect(eventsOf('start').map(({ span }) => span)).not.toContain('run/next');
});
