import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { loadFlow, openStore, runFlow, type RunFlowResult } from '../../src/index.ts';
import { scratch } from '../support/command.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';

const flowIn = (guide: string) =>
  loadFlow(parse(/```yaml\n(.*?)```/s.exec(readFileSync(`docs/guides/${guide}.md`, 'utf8'))![1]));
const answering = ({ checkpoint, waiting }: RunFlowResult, answer: any) => ({
  checkpoint,
  answers: { [waiting![0].id]: answer },
});

test('the desk refunds after approval, to a customer whom the model cannot choose', async () => {
  const server = await startModelServer([
    calls('refund', { order: 'ORD-7', customer: 'C999' }),
    ({ body }) => says(body.messages.at(-1).content),
  ]);
  onTestFinished(() => server.close());
  const flow = flowIn('tools-and-subflows');
  const options = { connection: server.connection, approve: 'wait' } as const;

  const asked = await runFlow(flow, { ...options, message: 'Refund ORD-7' });
  expect(asked.waiting).toMatchObject([{ type: 'approval', tool: 'refund' }]);
  expect(Object.keys(server.requests[0].body.tools[0].function.parameters.properties)).toEqual(['order']);
  const done = await runFlow(flow, { ...options, ...answering(asked, { approved: true }) });
  expect(done.output).toEqual({ text: expect.stringContaining('Refunded ORD-7 to C1') });
});

test('the booking asks until the number fits, and remembers it', async () => {
  const flow = flowIn('repeat-remember-ask');
  const store = openStore(scratch('state'));
  const start = () => runFlow(flow, { store, message: 'Hello', inputs: { userId: 'ann' } });

  const first = await start();
  expect(first.waiting).toMatchObject([{ question: 'How many seats, up to 8? Last time: none.' }]);
  const second = await runFlow(flow, { store, ...answering(first, { seats: 12 }) });
  expect(second.status).toBe('waiting');
  expect((await runFlow(flow, { store, ...answering(second, { seats: 4 }) })).output).toEqual({
    text: 'Booked for 4.',
  });
  expect((await start()).waiting).toMatchObject([{ question: 'How many seats, up to 8? Last time: 4.' }]);
});
