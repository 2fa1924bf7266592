import { expect, test, vi } from 'vitest';
import { Trace } from '../../../src/core/engine/trace.ts';
import { loadFlow } from '../../../src/index.ts';
import type { RunStore } from '../../../src/runtime/runs/family.ts';
import { prepareRun, type RunRequest } from '../../../src/runtime/runs/request.ts';
import { requestPart, requestReplay, requestRun } from '../../../src/runtime/runs/rerun.ts';
import { runState, type RunData } from '../../../src/runtime/runs/run-data.ts';
import { parseRun, serializeRun } from '../../../src/runtime/runs/stored-run.ts';
import { chainOf, fileOf, output } from '../../support/flows.ts';
import { hostWith, request } from '../../support/recorded.ts';

const steps = [request('check'), request('refund', { method: 'POST' }), output({ refund: '{{refund.body}}' })];
const program = loadFlow(fileOf(chainOf(steps)));

/** Runs with no page. Every run is read back from its stored form. */
function shop() {
  const texts = new Map<string, string>();
  const store: RunStore = {
    list: async () => [...texts].map(([id, text]) => runState(parseRun(id, text))),
    load: async (id) => (texts.has(id) ? parseRun(id, texts.get(id)!) : undefined),
  };
  const state = { isDown: false, refunds: 0 };
  const ask = vi.fn(async (_question: any) => undefined);
  const host = hostWith({
    http: async ({ method }) =>
      state.isDown
        ? { status: 400, headers: {}, body: null }
        : { status: 200, headers: {}, body: method === 'POST' ? ++state.refunds : 'fine' },
  });
  async function run(wanted: RunRequest): Promise<RunData> {
    const { recording, start } = prepareRun(program, wanted, { host, ask });
    const trace = new Trace();
    const result = await start({ onEvent: (event) => trace.add(event) });
    const data = { id: String(texts.size), file: program.file, trace, recording, result, interrupted: false };
    texts.set(data.id, (await serializeRun(data, program.main, (value) => value)).text);
    return (await store.load(data.id))!;
  }
  const resume = async (base: RunData) =>
    run(await requestPart(store, program.main, { kind: 'resume' }, { base, start: {}, pins: new Map() }));
  return { store, state, ask, run, resume };
}

test('resuming the same failure twice refunds once', async () => {
  const { state, run, resume } = shop();
  state.isDown = true;
  const failed = await run({ way: 'run', start: {} });
  expect(failed.result!.status).toBe('failed');

  state.isDown = false;
  const resumed = [await resume(failed), await resume(failed)];
  expect(resumed.map(({ result }) => result!.output)).toEqual([{ refund: 1 }, { refund: 1 }]);
  expect(resumed[1].recording).toMatchObject({ way: 'resume', basedOn: failed.id, family: failed.id });
  expect(state.refunds).toBe(1);
});

test('a replay of a stored run sends nothing', async () => {
  const { state, run } = shop();
  const first = await run({ way: 'run', start: {} });
  state.isDown = true;
  expect((await run(requestReplay(program.file, first, new Map()))).result!.output).toEqual({ refund: 1 });
});

test('doing over a run that the store has lost asks before any change', async () => {
  const { store, state, ask, run } = shop();
  const { result } = await run(await requestRun(store, {}, ['lost']));
  expect(ask.mock.calls.map(([{ reason }]) => reason)).toEqual(['unknown']);
  expect([result!.status, state.refunds]).toEqual(['failed', 0]);
});
