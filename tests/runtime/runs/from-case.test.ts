import { expect, test, vi } from 'vitest';
import { waitForPerson } from '../../../src/core/engine/waiting.ts';
import { loadFlow } from '../../../src/index.ts';
import type { Question } from '../../../src/runtime/recording/guard.ts';
import { readAnswers } from '../../../src/runtime/waiting/checkpoint.ts';
import { debuggerFor } from '../../support/debugger.ts';
import { chainOf, fileOf, output } from '../../support/flows.ts';
import { fakeHttp, hostWith, request } from '../../support/recorded.ts';
import { state } from '../../support/state.ts';

const set = state('set', 'set', 'flow', { key: 'n', value: 1 });
const reading = [state('get', 'get', 'flow', { key: 'n' }), output({ n: '{{get.value}}' })];

test('a run that builds on a case has a copy of state, and asks before it sends what was stubbed', async () => {
  const [stored, sent] = [vi.fn(), vi.fn(() => 'fine')];
  const reasons: Question['reason'][] = [];
  const page = debuggerFor(
    [chainOf([set, request('pay', { method: 'POST' }), ...reading])],
    hostWith({ state: stored, http: fakeHttp(sent) }),
    async ({ reason }) => (reasons.push(reason), reasons.length === 2 ? 'reuse' : 'send'),
  );
  const first = await page.run({ isCase: true });
  first.recording.entries.find(({ changes }) => changes)!.stubbed = true;
  const base = await page.reload(first);
  const again = async () => page.reload(await page.part({ kind: 'from', nodeId: 'pay' }, base));

  const stubbed = await again();
  expect(stubbed.result!.output).toEqual({ n: 1 });
  expect(stubbed.trace.nodes.get('pay')!.ending!.stubbed).toBe(true);
  expect(sent).toHaveBeenCalledTimes(1);
  await again();
  await again();
  expect(reasons).toEqual(['held', 'held', 'held', 'same']);
  expect(stored).not.toHaveBeenCalled();
});

test('it keeps its copy of state while it waits for a person', async () => {
  const stored = vi.fn();
  const flow = chainOf([set, { id: 'ask', kind: 'ask', inputs: { question: 'Go on?' } }, ...reading]);
  const page = debuggerFor([flow], hostWith({ state: stored, ask: waitForPerson }));
  const { result } = await page.run({ isCase: true });
  const goOn = readAnswers(loadFlow(fileOf(flow)), result!.checkpoint, { ask: { answer: 'Yes' } });
  expect((await page.execute({ way: 'run', start: goOn.start, goOn })).result!.output).toEqual({ n: 1 });
  expect(stored).not.toHaveBeenCalled();
});
