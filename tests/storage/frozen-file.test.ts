import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openFlowFile } from '../../src/adapters/folder/open-file.ts';
import { serializeFile } from '../../src/core/flow/restore.ts';
import { loadFlow, openStore, readFlow, runFlow, runTests } from '../../src/index.ts';
import { scratch } from '../support/command.ts';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
const dataIn = (name: string) => JSON.parse(readFileSync(fixture(name), 'utf8'));

test('a file of version 1 opens whole and runs', async () => {
  const data = dataIn('file-v1.tabloom.json');
  const flow = loadFlow(data);
  expect(JSON.parse(serializeFile(flow.file))).toEqual({ ...data, version: 2 });
  const result = await runFlow(flow, { demo: true, message: 'Can you process order #ORD-501, total $1,500?' });
  expect(result.nodes.validate.output).toEqual({ isValid: false, errors: ['Over the credit limit'] });
});

test.each(['json', 'yaml'])('a %s file of version 2 opens whole, and its saved test passes', async (ending) => {
  const flow = await readFlow(fixture(`file-v2.tabloom.${ending}`));
  expect(JSON.parse(serializeFile(flow.file))).toEqual(dataIn('file-v2.tabloom.json'));
  expect(await runTests(flow)).toEqual([{ name: 'Claim my meals', status: 'passed', findings: [] }]);
});

test('a folder of version 2 gives the flow with its subflow, test, cases and files', async () => {
  const { file } = await openFlowFile(fixture('folder-v2/claims.tabloom.yaml'));
  const { flows, files } = loadFlow(dataIn('file-v2.tabloom.json')).file;
  // A folder leaves out the positions that the page laid out, and holds no knowledge bases.
  const unplaced = (all: typeof flows) =>
    all.map((flow) => ({ ...flow, nodes: flow.nodes.map((node) => ({ ...node, position: undefined })) }));
  expect(unplaced(file.flows)).toEqual(unplaced(flows));
  expect(file.files).toEqual(files);
});

test('a checkpoint of version 1 goes on, and reads a file that the store has kept', async () => {
  const place = scratch('store');
  cpSync(fixture('store-v2'), place, { recursive: true });
  const { error, output } = await runFlow(loadFlow(dataIn('file-v2.tabloom.json')), {
    checkpoint: dataIn('checkpoint-v1.json'),
    answers: { confirm: { choice: 'Drop' } },
    store: openStore(place),
    demo: true,
  });
  expect(error ?? output).toEqual({ text: 'Drop 11. Tax is 1.1. Last time: Tea,3' });
});
