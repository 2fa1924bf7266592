import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFlowFile } from '../../../src/adapters/flow-file/read.ts';
import { FlowError } from '../../../src/core/failure.ts';
import { Program } from '../../../src/core/flow/program.ts';
import { restoreFile, serializeFile } from '../../../src/core/flow/restore.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { fileOf, flowOf, prompt } from '../../support/flows.ts';
import { tries } from '../../support/release.ts';
import { publicFolder } from '../../support/run.ts';

const template = (name) => readFileSync(new URL(`templates/${name}.tabloom.json`, publicFolder), 'utf8');
const sample = template('order-support');
const read = (content) =>
  readFlowFile(
    new Blob([typeof content === 'string' || ArrayBuffer.isView(content) ? content : JSON.stringify(content)]),
  );
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

test.each([
  ['empty', ' \n', 'is empty'],
  ['truncated', sample.slice(0, 400), /cut off.* line \d+/],
  ['truncated inside a string', '{"format": "tab', 'cut off'],
  ['broken', '{\n  "format": tabloom}', 'line 2, column 13'],
  ['UTF-16', Buffer.from(`\ufeff${sample}`, 'utf16le'), 'not UTF-8'],
  ['n8n', { nodes: [{ type: 'n8n-nodes-base.set' }], connections: {} }, 'from n8n'],
  ['Dify', 'app:\n  mode: workflow\nkind: app\n', 'from Dify'],
  ['something else', [1], 'not a Tabloom flow'],
  ['newer', { ...fileOf(), version: 3 }, 'version 3, which is newer'],
  ['without flows', fileOf(), 'flows must not be empty'],
  ['of the wrong shape', fileOf(flowOf([{ id: 'a', kind: 5 }])), 'flows[0].nodes[0].kind must be text, but is 5'],
  ['with a duplicate id', fileOf(flowOf([prompt('a'), prompt('a')])), 'two nodes have the id "a"'],
  ['with a reserved id', fileOf(flowOf([prompt('inputs')])), 'reserved'],
  ['with a dangling edge', fileOf(flowOf([prompt('a')], ['a > b'])), 'from "a" to "b" names "b"'],
  ['with a dangling use', fileOf(flowOf([prompt('a', '', { uses: ['b'] })])), '"a" uses "b"'],
  ['too deep', fileOf(flowOf([prompt('a', '', { inputs: { x: nested(200) } })])), 'limit of 200'],
  ['too many nodes', fileOf(flowOf(Array(10_001).fill(prompt('a')))), 'the limit is 10000'],
  ['too large', new Uint8Array(50 * 2 ** 20 + 1), 'the limit is 50 MB'],
])('a file that is %s is refused with the cause', async (_name, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test('a byte-order mark and CRLF change nothing', async () => {
  expect(await read(`\ufeff${sample.replaceAll('\n', '\r\n')}`)).toEqual(await read(sample));
});

test('a node of an unknown kind is kept whole', () => {
  const node = { id: 'x', kind: 'teleport', config: { to: ['Mars'] }, addedLater: true };
  expect(JSON.parse(serializeFile(restoreFile(fileOf(flowOf([node]))))).flows[0].nodes).toEqual([node]);
});

test('a damaged file is refused clearly, or else compiles and survives being written and read', () => {
  const sources = ['order-support', 'ticket-routing', 'list-loop', 'shop-assistant'].map(template);
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('__proto__', 'constructor', '{{__proto__.x}}', 'agent', 'chat', undefined),
  );
  const damage = fc.tuple(fc.nat(), fc.option(fc.constantFrom('__proto__', 'uses', 'tool', 'port', 'config')), junk);
  const holders = (value) =>
    typeof value === 'object' && value ? [value, ...Object.values(value).flatMap(holders)] : [];
  let accepted = 0;
  fc.assert(
    fc.property(fc.constantFrom(...sources), fc.array(damage, { minLength: 1, maxLength: 3 }), (source, damages) => {
      const data = JSON.parse(source);
      for (const [draw, newKey, value] of damages) {
        const all = holders(data);
        const holder = all[draw % all.length];
        const key = newKey && draw % 3 === 0 ? newKey : (Object.keys(holder)[draw % 7] ?? Object.keys(holder)[0]);
        Object.defineProperty(holder, key, { value: structuredClone(value), enumerable: true, writable: true });
      }
      let file;
      try {
        file = restoreFile(JSON.parse(JSON.stringify(data)));
      } catch (error) {
        expect(error).toBeInstanceOf(FlowError);
        return;
      }
      accepted++;
      new Program(file, kinds).describeProblems();
      expect(restoreFile(JSON.parse(serializeFile(file)))).toEqual(file);
    }),
    { seed: 9, numRuns: tries(2000) },
  );
  expect(accepted).toBeGreaterThan(200);
  expect(Object.keys(Object.prototype)).toEqual([]);
});
