import { expect, test } from 'vitest';
import { changeLanguage, describeFailure } from '../../../src/i18n/messages.ts';
import { agent, chainOf, code, fileOf, subflowOf, tool } from '../../support/flows.ts';
import { problemsOf, run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const echo = (parameters) => code('t', 'return inputs', { tool: { name: 't', description: 'Echoes', parameters } });

/** What the model is told after passing `value` as a parameter with this schema. */
async function toldFor(schema, value, $defs = {}) {
  const model = scriptedModel([calls('t', { a: value, other: runaway }), says('Done')]);
  await run(chainOf([agent(['t']), echo({ properties: { a: schema, other: {} }, $defs })]), { model });
  const told = model.requests[1].messages.at(-1).content;
  return told.startsWith('{') ? JSON.parse(told).a : told.replace(/^Error: (.*did not run\. )?/, '');
}

const runaway = `${'a'.repeat(50)}!`;
const numbered = { patternProperties: { '^x.': { type: 'number' } }, additionalProperties: false };

test.each([
  [{ pattern: '^(a+)+$' }, 'aaa'],
  [{ pattern: String.raw`^\d\-\d$` }, '1-2'],
  [{ not: { pattern: '^a' } }, 'b'],
  [{ anyOf: [{ pattern: '^a' }, { pattern: '^b' }] }, 'b'],
  [numbered, { 'x(': 1 }],
  [{ format: 'url' }, `http://${runaway}`],
  [{ prefixItems: [{ type: 'string' }], items: { type: 'number' } }, ['1', 2]],
])('%j takes %j, whatever its other arguments hold', async (schema, value) => {
  expect(await toldFor(schema, value)).toEqual(value);
});

test.each([
  [{ pattern: '^a' }, 'b', 'a is "b", which does not fit {"pattern":"^a"}.'],
  [{ not: { pattern: '^a' } }, 'a', expect.stringContaining('{"not":')],
  [{ pattern: '^a', format: 'date' }, 'a', 'a is "a", which does not fit {"format":"date"}.'],
  [numbered, { xa: 's', y: 1 }, 'a.xa must be a number, but is "s".\na.y is not allowed.'],
  [{ items: { required: ['id', 'n'] } }, [{ n: 1 }], 'a[0].id is missing.'],
  [
    { properties: { anyOf: { items: { additionalProperties: false } } } },
    { anyOf: [{ x: 1 }] },
    'a.anyOf[0].x is not allowed.',
  ],
  [{ maxItems: 0 }, [1], 'a is [1], which does not fit {"maxItems":0}.'],
  [{ pattern: '^(a+)+$' }, runaway, expect.stringContaining('timed out after 1 s')],
  [{ patternProperties: { '^(a+)+$': {} } }, { [runaway]: 1 }, expect.stringContaining('timed out after 1 s')],
  [{ $ref: '#/properties/a' }, 1, expect.stringContaining('leads back to itself')],
])('%j refuses %j, and says why', async (schema, value, told) => {
  expect(await toldFor(schema, value)).toEqual(told);
});

test('values are converted and faults explained behind a $ref', async () => {
  const $defs = { 'a line': { properties: { n: { type: 'number', maximum: 5 }, note: { type: 'string' } } } };
  const schema = { $ref: '#/$defs/a%20line' };
  expect(await toldFor(schema, { n: '2', note: null }, $defs)).toEqual({ n: 2 });
  expect(await toldFor(schema, { n: 9 }, $defs)).toBe('a.n is 9, which does not fit {"maximum":5}.');
});

test('a fault reads in Chinese too', async () => {
  const outputSchema = [{ name: 'total', type: 'number', required: true }];
  const { error } = await run(chainOf([agent([], { outputSchema })]), { model: scriptedModel(() => says('{}')) });
  changeLanguage('zh');
  expect(describeFailure(error!)).toBe('回答不符合输出结构。缺少 total。');
  changeLanguage('en');
});

test.each([
  [{ $ref: '#/$defs/gone' }, 'properties.a.$ref cannot be "#/$defs/gone"'],
  [{ $ref: 'other.json' }, 'properties.a.$ref cannot be "other.json"'],
  [{ items: { pattern: '(' } }, 'properties.a.items.pattern cannot be "("'],
  [{ type: 'text' }, 'properties.a.type cannot be "text"'],
  [{ anyOf: {} }, 'properties.a.anyOf cannot be {}'],
  ['string', 'properties.a cannot be "string"'],
])('the schema %j is a problem before the run', (a, fault) => {
  const schema = { properties: { a } };
  const message = expect.stringContaining(fault);
  expect(problemsOf(chainOf([agent(['t'], { outputSchema: schema }), echo(schema)]))).toMatchObject([
    { message, at: 'config.outputSchema', warning: false },
    { message, at: 'tool.parameters', warning: false },
  ]);
});

test('keys that every object inherits are ordinary properties', async () => {
  const schema = JSON.parse('{"properties":{"__proto__":{"type":"number"}},"required":["constructor"]}');
  expect(await toldFor(schema, JSON.parse('{"__proto__":"x"}'))).toBe(
    'a.constructor is missing.\na.__proto__ must be a number, but is "x".',
  );
});

test.each([
  ['datetime', '"2027-01-31T09:30"', '{"v":"2027-01-31T09:30"}'],
  ['datetime', '"tomorrow"', 'ISO 8601'],
  ['number', '12345678901234567890', '{"v":"12345678901234567890"}'],
  ['number', '1e999', 'did not run. v is Infinity'],
  ['array', '['.repeat(50_000) + ']'.repeat(50_000), 'not a valid JSON object'],
])("what a subflow's %s field takes runs, and the rest never fails the run (%#)", async (type, json, told) => {
  const model = scriptedModel([calls('t', `{"v":${json}}`), says('Done')]);
  const main = chainOf([agent(['t']), { id: 't', kind: 'subflow', tool: tool('t'), config: { subflowId: 's' } }]);
  await run(fileOf(main, subflowOf('s', [{ name: 'v', type }], [], { v: '{{start.v}}' })), { model });
  expect(model.requests[1].messages.at(-1).content).toContain(told);
});
