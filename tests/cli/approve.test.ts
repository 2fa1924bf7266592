import { expect, test } from 'vitest';
import { saveFlows, tabloom } from '../support/command.ts';
import { code, flowOf, input, output, tool } from '../support/flows.ts';
import { startServer } from '../support/served.ts';

const paying = (name: string) =>
  flowOf(
    [
      input(),
      code('charge', 'return "Paid";', { name: 'Charge it', tool: tool(name, {}, { approval: true }) }),
      output({ text: '{{charge}}' }),
    ],
    ['in > charge > out'],
  );

test.each([['run'], ['mcp'], ['serve', '--port', '0']])('%s refuses to approve an unknown name', async (...args) => {
  expect(await tabloom([...args, saveFlows(paying('pay')), '--approve', 'pya'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no tool or step "pya".*It has: .*pay/),
  });
});

test.each([
  ['pay', 'pay'],
  ['pay', 'charge'],
  ['', 'charge'],
  ['', 'Charge it'],
])('a step whose tool is named "%s" is approved as "%s"', async (name, approved) => {
  expect((await tabloom(['run', saveFlows(paying(name)), '--approve', approved])).stdout).toBe('Paid\n');
});

test('serve approves a step by its id', async () => {
  const { call } = await startServer(paying('pay'), ['--approve', 'charge']);
  expect((await call('/run', {})).body).toMatchObject({ status: 'succeeded', output: { text: 'Paid' } });
});
