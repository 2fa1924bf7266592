import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch, tabloom } from '../support/command.ts';

const manual = readFileSync('docs/reference/command.md', 'utf8');

test('the manual’s commands succeed', async () => {
  const recording = scratch();
  const lines = manual.match(/^tabloom run public.*$/gm)!;
  expect(lines).toHaveLength(4);
  for (const line of lines) {
    const words = line
      .match(/(?:"[^"]*"|\S)+/g)!
      .map((word) => (word === 'run.json' ? recording : word.replaceAll('"', '')));
    expect(await tabloom(words.slice(1))).toMatchObject({ code: 0, stdout: expect.stringMatching(/EUR|CNY|ORD-500/) });
  }
});

test('the manual’s library example runs', () => {
  const [, example] = /```js\n(.*?)```/s.exec(manual)!;
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', example], { encoding: 'utf8' });
  expect(printed).toMatch(/^succeeded 900 USD comes to/);
});

test('the manual’s waiting run goes on', () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync('docs/reference/running.md', 'utf8'))!;
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', example], { encoding: 'utf8' });
  expect(printed).toBe("waiting succeeded { answer: 'Blue' }\n");
});

test('the manual’s own kind runs', () => {
  const [, example] = /### Kinds of your own\s+```js\n(.*?)```/s.exec(manual)!;
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', example], { encoding: 'utf8' });
  expect(printed).toBe('{ count: 4 }\n');
});
