import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { loadFlow, runFlow, runRows, runTests } from '../src/index.ts';
import { saveFile, saveFlows, scratch, tabloom } from './support/command.ts';
import { agent, chainOf, fileOf, input, output, prompt } from './support/flows.ts';
import { says, startModelServer, status, type Script } from './support/model-server.ts';

const apiKey = 'sk-0123456789abcdefghij';
const asking = (systemPrompt = 'Answer.') =>
  chainOf([
    input({ name: 'q' }),
    agent([], { systemPrompt }, { inputs: { prompt: '{{in.q}}' } }),
    output({ a: '{{agent.response}}' }),
  ]);
const flow = loadFlow(fileOf(asking()));
const rowsOf = (...questions: string[]) => questions.map((q) => ({ inputs: { q } }));

async function connect(script: Script) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return { baseURL: server.baseURL, apiKey, model: 'm', maxRetries: 0 };
}

test('a recording holds no key, and replays without a model until the flow asks something else', async () => {
  const connection = await connect([says(`Yes, ${apiKey}`)]);
  const { recording } = await runFlow(flow, { connection, inputs: { q: 'Well?' }, record: true });
  expect(JSON.stringify(recording)).not.toContain(apiKey);
  expect((await runFlow(flow, { replay: recording })).output).toEqual({ a: 'Yes, [redacted]' });
  const edited = await runFlow(loadFlow(fileOf(asking('Refuse.'))), { replay: recording });
  expect(edited.error?.message).toContain('differs from the recording');
  await expect(runFlow(flow, { replay: {} })).rejects.toThrow('not a whole recording');
});

test('what only looks like a secret leaves the recording with a warning, unless it is to be kept', async () => {
  const echo = loadFlow(fileOf(chainOf([input({ name: 'q' }), output({ a: '{{in.q}}' })])));
  const q = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
  const { recording, warnings } = await runFlow(echo, { inputs: { q }, record: true });
  expect(JSON.stringify(recording)).not.toContain(q);
  expect(warnings).toMatchObject([{ code: 'host.redacted' }]);
  expect(JSON.stringify((await runFlow(echo, { inputs: { q }, record: true, keepSecrets: true })).recording)).toContain(
    q,
  );
});

test("the command and the library replay each other's recordings", async () => {
  const connection = await connect([says('One.'), says('Two.')]);
  const [file, path] = [saveFlows(asking()), scratch()];
  const { recording } = await runFlow(flow, { connection, inputs: { q: 'Well?' }, record: true });
  expect((await tabloom(['run', file, '--replay', saveFile(JSON.stringify(recording))])).stdout).toBe('One.\n');
  await tabloom(['run', file, '--input', 'q=So?', '--model', 'x', '--record', path], {
    OPENAI_BASE_URL: connection.baseURL,
  });
  expect((await runFlow(flow, { replay: JSON.parse(readFileSync(path, 'utf8')) })).output).toEqual({ a: 'Two.' });
});

test('rows run past one that does not fit, and replay in another order', async () => {
  const connection = await connect([says('One.'), says('Two.')]);
  const heard: number[] = [];
  const given = [...rowsOf('1'), { inputs: { other: 1 } }, ...rowsOf('2')];
  const onRow = (_result: unknown, index: number) => void heard.push(index);
  const { rows, recording } = await runRows(flow, given, { connection, concurrency: 1, record: true, onRow });
  expect(rows).toMatchObject([{ output: { a: 'One.' } }, { status: 'failed' }, { output: { a: 'Two.' } }]);
  expect(heard).toEqual([0, 1, 2]);
  const again = await runRows(flow, rowsOf('2', '1'), { replay: recording });
  expect(again.rows.map((row) => row.output.a)).toEqual(['Two.', 'One.']);
  await expect(runFlow(flow, { replay: recording })).rejects.toThrow('runRows');
});

test('rows stop at a failure that the others would share', async () => {
  const connection = await connect(() => status(401));
  const { rows, stoppedBy } = await runRows(flow, rowsOf('1', '2', '3'), { connection, concurrency: 1 });
  expect(rows.map((row) => row.status)).toEqual(['failed', 'cancelled', 'cancelled']);
  expect(stoppedBy?.message).toContain('API key');
});

test('rows that never wait can be stopped by a timer', async () => {
  const quick = loadFlow(fileOf(chainOf([input({ name: 'q' }), prompt('p')])));
  const many = Array.from({ length: 50_000 }, () => ({}));
  const controller = new AbortController();
  const onRow = (_result: unknown, index: number) => {
    if (index === 0) setTimeout(() => controller.abort());
  };
  expect((await runRows(quick, many, { signal: controller.signal, onRow })).rows.at(-1)?.status).toBe('cancelled');
});

test('an ill-formed row or option is refused by name', async () => {
  await expect(runRows(flow, [{ q: '1' } as never])).rejects.toThrow('rows[0].q');
  await expect(runRows(flow, [], { concurrency: 0 })).rejects.toThrow('concurrency of runRows');
});

test('saved tests run from their recordings, or live', async () => {
  const connection = await connect([says('One.'), says('Two.')]);
  const { recording } = await runFlow(flow, { connection, inputs: { q: 'Well?' }, record: true });
  const turns = [{ ...(recording as any).runs[0], checks: [{ type: 'equals', field: 'a', value: 'One.' }] }];
  const tested = loadFlow(fileOf({ ...asking(), tests: [{ id: 't', name: 'Answers', turns }] }));
  expect(await runTests(tested)).toEqual([{ name: 'Answers', status: 'passed', findings: [] }]);
  expect(await runTests(tested, { live: true, connection })).toMatchObject([
    { status: 'failed', findings: [{ expected: 'One.', actual: 'Two.' }] },
  ]);
});
