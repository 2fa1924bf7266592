import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serializeFile } from '../../src/core/flow/restore.ts';
import { loadFlow, runFlow } from '../../src/index.ts';

test('a file of version 1 opens whole and runs', async () => {
  const data = JSON.parse(readFileSync(new URL('fixtures/file-v1.tabloom.json', import.meta.url), 'utf8'));
  const flow = loadFlow(data);
  expect(JSON.parse(serializeFile(flow.file))).toEqual({ ...data, version: 2 });
  const result = await runFlow(flow, { demo: true, message: 'Can you process order #ORD-501, total $1,500?' });
  expect(result.nodes.validate.output).toEqual({ isValid: false, errors: ['Over the credit limit'] });
});
