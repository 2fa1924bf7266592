import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFlowFile } from '../../../src/adapters/flow-file/read.ts';
import { exportText } from '../../../src/adapters/flow-file/write.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { limits } from '../../../src/core/limits.ts';
import { chainOf, fileOf, prompt } from '../../support/flows.ts';

const reopen = async (text: string) => (await readFlowFile(new Blob([text]))).file;
const fileWith = (value: unknown) => restoreFile(fileOf(chainOf([prompt('a')], { tests: [{ value }] })));

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('a": b', '\\": ', ' 12345678901234567890,\n', '\n  x', '\ud800', '\ufeff', '[redacted]', '{{a.b}}'),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    text,
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.constantFrom(null, true, 2 ** 53, -1e20, 1e21, '7615917337495251231'),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(text, tie('value'), { maxKeys: 4 }),
  ),
}));

test('whatever Export writes, Import opens as it was', async () => {
  const property = fc.asyncProperty(text, value, value, fc.boolean(), async (name, setting, saved, indent) => {
    const flow = chainOf([{ id: 'a', kind: 'future', name, config: { setting } }], { name, tests: [{ saved }] });
    const file = restoreFile(JSON.parse(JSON.stringify(fileOf(flow))));
    expect(await reopen(exportText(file, { indent }))).toEqual(file);
  });
  await fc.assert(property, { seed: 12, numRuns: 300 });
});

test('a flow that only its indentation would put past the limit is written without it', async () => {
  let deep: unknown = Array.from({ length: 600_000 }, () => 1);
  for (let depth = 0; depth < 40; depth++) deep = [deep];
  const file = fileWith(deep);
  expect(JSON.stringify(file, null, 2).length).toBeGreaterThan(limits.fileBytes);
  expect(JSON.stringify(await reopen(exportText(file)))).toBe(JSON.stringify(file));
}, 60_000);

test('a flow too large for Import is refused, counting bytes and not characters', () => {
  expect(() => exportText(fileWith('字'.repeat(limits.fileBytes / 3 + 1)))).toThrow('50 MB');
}, 60_000);
