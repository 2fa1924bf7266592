import { expect, test } from 'vitest';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { chainOf, code, fileOf, output, prompt } from '../../support/flows.ts';
import { run } from '../../support/run.ts';

test('a version 1 node whose id is now reserved is still read, and scripts are left alone', async () => {
  const file = fileOf(
    chainOf([
      prompt('credentials', 'a', { name: "Bob's login" }),
      prompt('row', '{{ credentials.text }}b'),
      code('script', 'return "{{row.text}}"'),
      output({ all: ['{{row.text}} \\{{row.text}} {{credentials.nope | c}}', '{{script}}'] }),
    ]),
  );
  const before = structuredClone(file);
  expect((await run(file)).output).toEqual({ all: ['ab {{row.text}} c', '{{row.text}}'] });
  expect(restoreFile(file).flows[0].nodes[1].config).toEqual({ template: "{{ $('Bob\\'s login').text }}b" });
  expect(file).toEqual(before);
});

test("a version 1 pattern check keeps looking at an Output's text, and version 2 is not migrated again", () => {
  const tests = [{ turns: [{ checks: [{ type: 'pattern', value: '^hello$' }] }] }];
  const file = fileOf(chainOf([output({ text: 'hello', label: 'URGENT' })], { tests }));
  expect(restoreFile(file).flows[0].tests).toMatchObject([{ turns: [{ checks: [{ field: 'text' }] }] }]);
  expect(restoreFile({ ...file, version: 2 }).flows[0].tests).toEqual(tests);
});
