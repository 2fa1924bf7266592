import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { saveFile, saveFlows, scratch, tabloom } from '../support/command.ts';
import { chainOf, code, input, output } from '../support/flows.ts';

const shout = code('c', 'return new File([atob(inputs.f.base64).toUpperCase()], "../loud.txt")', {
  inputs: { f: '{{in.doc}}' },
});
const nodes = [input({ name: 'doc', type: 'file', required: true }), shout, output({ loud: '{{c}}' })];

test('a path fills a file field, and the recording replays once the file is gone', async () => {
  const [flow, path, recording] = [saveFlows(chainOf(nodes)), saveFile('hi'), scratch()];
  const first = await tabloom(['run', flow, '--input', `doc=${path}`, '--json', '--record', recording]);
  expect(first.lines()[0].output.loud).toMatchObject({ type: 'file', base64: btoa('HI') });
  rmSync(path);
  expect(JSON.parse((await tabloom(['run', flow, '--replay', recording])).stdout).loud.base64).toBe(btoa('HI'));
  expect(await tabloom(['run', flow, '--attach', path])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no such file'),
  });
});

test('rows name files beside their table, and --out keeps each result inside its folder', async () => {
  const names = [saveFile('one'), saveFile('two')].map((path) => basename(path));
  const [table, out] = [saveFile(['doc', names[0], 'missing.txt', names[1]].join('\n'), 'rows.csv'), scratch('out')];
  const ran = await tabloom(['run', saveFlows(chainOf(nodes)), '--rows', table, '--out', out, '--json']);
  expect(ran.lines().map(({ status }) => status)).toEqual(['succeeded', 'failed', 'succeeded']);
  expect(readFileSync(ran.lines()[2].output.loud.path, 'utf8')).toBe('TWO');
  expect(readdirSync(out).sort()).toEqual(['loud (2).txt', 'loud.txt']);
  expect(existsSync(join(out, '../loud.txt'))).toBe(false);
});

test('an attachment waits in the checkpoint, and an answer names another file', async () => {
  const ask = {
    id: 'ask',
    kind: 'ask',
    inputs: { question: 'More?' },
    config: { fields: [{ name: 'more', type: 'file' }] },
  };
  const both = output({ both: '{{chat.files[0].base64}} {{ask.more.base64}}' });
  const args = [
    'run',
    saveFlows(chainOf([{ id: 'chat', kind: 'chat-trigger' }, ask, both])),
    '--checkpoint',
    scratch(),
  ];
  const path = saveFile('one');
  const [{ waiting }] = (await tabloom([...args, '--attach', path, '--json'])).lines();
  rmSync(path);
  const { stdout } = await tabloom([
    ...args,
    '--answer',
    `${waiting[0].id}=${JSON.stringify({ more: saveFile('two') })}`,
  ]);
  expect(stdout.trim()).toBe(`${btoa('one')} ${btoa('two')}`);
});
