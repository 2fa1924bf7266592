import { expect, test } from 'vitest';
import { loadFlow } from '../../src/index.ts';
import { describeApp } from '../../src/runtime/app.ts';
import { isRunFile, parseRunFile, runFileText } from '../../src/runtime/runs/run-file.ts';
import { serializeRun } from '../../src/runtime/runs/stored-run.ts';
import { chainOf, fileOf, input, output } from '../support/flows.ts';
import { hostWith, recorded } from '../support/recorded.ts';
import { chat } from '../support/state.ts';

test('a visitor is told of the public fields only, and never of the one that names the user', () => {
  const fields = [{ name: 'topic', public: true }, { name: 'discount' }, { name: 'userId', public: true }];
  const { main } = loadFlow(fileOf(chainOf([chat(fields)], { app: { title: ' ', suggestions: ['Hi', ''] } })));
  expect(describeApp(main, true)).toMatchObject({
    title: 'Main',
    chat: true,
    suggestions: ['Hi'],
    fields: [{ name: 'topic' }],
  });
  expect(describeApp(main).fields).toHaveLength(3);
});

test('a misspelt text of the app is refused', () => {
  expect(() => loadFlow(fileOf(chainOf([chat()], { app: { greting: 'Hi' } })))).toThrow(/app/);
});

test('a run comes back from its file, and a file that was cut is refused', async () => {
  const flow = chainOf([input({ name: 'a' }), output({ a: '{{in.a}}' })]);
  const { file, main } = loadFlow(fileOf(flow));
  const start = { inputs: { a: 'kept' } };
  const { trace, entries, ...result } = await recorded(flow, hostWith(), start);
  const recording = { way: 'run' as const, start, entries, carried: [] };
  const { text } = await serializeRun({ id: 'r', file, trace, result, recording, interrupted: false }, main, (x) => x);
  const whole = runFileText('r', text);

  expect(await isRunFile(new Blob([whole]))).toBe(true);
  expect(await isRunFile(new Blob([JSON.stringify(file)]))).toBe(false);
  expect(parseRunFile(whole)).toMatchObject({ id: 'r', result: { output: { a: 'kept' } }, recording: { start } });
  expect(() => parseRunFile(whole.slice(0, -20))).toThrow('damaged');
});
