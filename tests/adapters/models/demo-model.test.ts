import { existsSync, readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import { afterEach, expect, test, vi } from 'vitest';
import { askDemoModel } from '../../../src/adapters/models/demo/demo-model.ts';
import { publicFolder, run } from '../../support/run.ts';

const template = (id) => JSON.parse(readFileSync(new URL(`templates/${id}.tabloom.json`, publicFolder), 'utf8'));
const nodeOf = (file, id) => file.flows[0].nodes.find((node) => node.id === id);

async function chat(file, messages: string[], options = {}) {
  let result;
  for (const message of messages)
    result = await run(file, { demo: true, message, conversation: result?.conversation, ...options });
  return { ...result, text: result.nodes.agent.output.response };
}

function ask(content, request = {}, context = {}) {
  return askDemoModel(
    { system: '', tools: [], messages: [{ role: 'user', content }], ...request },
    { signal: new AbortController().signal, span: '', report() {}, ...context },
  );
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test.each([
  [['900 USD'], '900 USD comes to **6,525 CNY**'],
  [['我有 450 美元'], '450 USD 可兑换 **3,262.5 CNY**'],
  [['$1,234.50 in euros, 2.5% fee'], '1,234.5 USD comes to **1,107.3465 EUR**'],
  [['1.234,50 EUR to GBP'], '1,234.5 EUR comes to **1,073.5212 GBP**'],
  [['How many yen is USD2k?'], '2,000 USD comes to **300,000 JPY**'],
  [['１．５万日元换港币'], '15,000 JPY 可兑换 **780 HKD**'],
  [['四百五十美元，手续费百分之三'], '450 USD 可兑换 **3,164.625 CNY**'],
  [['What is the rate from USD to JPY?'], '1 USD = 150 JPY'],
  [['450 USD to CNY, 3% fee', 'what about 900?'], '**6,329.25 CNY**'],
  [['450 USD to CNY, 3% fee', 'And with no fee?'], '**3,262.5 CNY**'],
  [['450 USD to CNY', 'And in euros?'], '**414 EUR**'],
  [['我有 450 美元', '900 USD'], '可兑换 **6,525 CNY**'],
  [['What is 12 * (3 + 4)?'], '= **84**'],
  [['100 USD to CHF'], 'I could not finish. `get_exchange_rate` returned'],
  [['450 USD less a 5 USD fee'], 'Connect a model'],
  [['450 USD', 'Tell me 3 jokes'], 'Connect a model'],
  [['讲个笑话'], '连接一个模型'],
])('the currency agent answers %j', async (messages, answer) => {
  expect((await chat(template('currency'), messages)).text).toContain(answer);
});

test.each([
  ['return 42', '**42 CNY**'],
  ['return { result: 7 }', '**7 CNY**'],
  ['throw new Error("out of ink")', 'out of ink'],
])('a calculator edited to `%s` changes the answer', async (code, answer) => {
  const file = template('currency');
  nodeOf(file, 'calculate').config.code = code;
  expect((await chat(file, ['450 USD'])).text).toContain(answer);
});

const preset = new URL('../../../../shared/patchcat/agent-tool-calling.json', import.meta.url);
test.skipIf(!existsSync(preset))("PatchCat's calculator preset is served", async () => {
  const { output } = await run(JSON.parse(readFileSync(preset, 'utf8')), { demo: true });
  expect(output.final_answer).toContain('**3,164.625 CNY**');
});

test('an order may be given over two turns', async () => {
  expect((await chat(template('order-support'), ['Check order 77'])).text).toContain('its total');
  expect((await chat(template('order-support'), ['Check order 77', '$20'])).text).toContain('**77**, total 20');
});

const quote = 'Order ORD-700 is $120 and weighs 2 kg, express';
const approve = ['process_payment'];

test('the shop pays goods plus shipping, and reports a decline', async () => {
  const paid = await chat(template('shop-assistant'), [quote, 'Yes'], { approve });
  expect(paid.callsTo('process_payment')[0].inputs).toEqual({ orderId: 'ORD-700', amount: 140 });
  expect((await chat(template('shop-assistant'), [quote, 'Yes'])).text).toMatch(/could not finish[^]*declined/);
});

test.each([
  [[quote, "No, don't pay"], 'will not pay'],
  [[quote, 'Yes', 'Pay it'], 'already paid'],
  [[quote, 'Make it 3 kg and pay'], 'To pay: **144**'],
  [['Order ORD-1 is $5,000, 1 kg', 'Pay it'], 'Over the credit limit'],
  [[quote, 'Order ORD-2 is $9', 'Pay it'], 'its weight'],
])('the shop makes no payment on the last of %j', async (messages, answer) => {
  const result = await chat(template('shop-assistant'), messages, { approve });
  expect(result.callsTo('process_payment')).toEqual([]);
  expect(result.text).toContain(answer);
});

test('an unknown customer and an unmatched question are reported as such', async () => {
  expect((await chat(template('fraud-check'), ['$5 from C000'])).text).toContain('404');
  expect((await chat(template('handbook'), ['Where is the zebra?'])).text).toBe('I found nothing about that.');
});

test('off its script it says so, and reports no usage', async () => {
  expect(await ask('Write a poem')).toMatchObject({ demo: 'off-script', usage: null });
});

test('off its script it meets a schema with placeholders', async () => {
  const properties = {
    title: { type: 'string', minLength: 80 },
    category: { enum: ['x', 'y'] },
    score: { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
    count: { type: 'integer', minimum: 2.5 },
    when: { type: 'string', format: 'date-time' },
    tags: { type: 'array', minItems: 2, items: { $ref: '#/$defs/tag' } },
    parent: { anyOf: [{ $ref: '#' }, { type: 'null' }] },
  };
  const outputSchema: any = {
    type: 'object',
    properties,
    required: Object.keys(properties),
    $defs: { tag: { type: 'boolean' } },
  };
  const reply = await ask('I want a refund', { outputSchema });
  const data = JSON.parse(reply.message.content);

  expect(new Validator(outputSchema).validate(data).errors).toEqual([]);
  expect(data.title).toContain('Placeholder');
  expect(reply.demo).toBe('off-script');
});

test('in a page it streams over time, and Stop ends it at once', async () => {
  vi.useFakeTimers();
  vi.stubGlobal('document', {});
  const stop = new AbortController();
  const report = vi.fn();
  const reply = ask('Write a poem', {}, { signal: stop.signal, report });
  await vi.advanceTimersByTimeAsync(400);
  stop.abort();

  await expect(reply).rejects.toThrow('aborted');
  expect(report.mock.calls.length).toBeGreaterThan(5);
  expect(vi.getTimerCount()).toBe(0);
});
