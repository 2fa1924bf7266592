import { readdirSync, readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { fileJsonSchema } from '../../src/adapters/flow-file/json-schema.ts';
import { agent, fileOf, flowOf } from '../support/flows.ts';
import { publicFolder } from '../support/run.ts';

const fits = (file) =>
  new Validator(JSON.parse(JSON.stringify(fileJsonSchema())), '2020-12').validate(JSON.parse(JSON.stringify(file)))
    .valid;
const templates = new URL('templates/', publicFolder);

test.each(readdirSync(templates))('%s fits the JSON Schema', (name) => {
  expect(fits(JSON.parse(readFileSync(new URL(name, templates), 'utf8')))).toBe(true);
});

test.each([
  { id: 'a' },
  agent([], { maxIterations: 'ten' }),
  agent([], {}, { inputs: [] }),
  { id: 'h', kind: 'http', config: { headers: 'a' } },
])('the node %j does not', (node) => {
  expect(fits(fileOf(flowOf([node])))).toBe(false);
});
