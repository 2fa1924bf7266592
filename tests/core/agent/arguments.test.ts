import { expect, test } from 'vitest';
import { serve } from '../../adapters/http/loopback.ts';
import { agent, chainOf, code, codeTool, fileOf, flowOf, input, prompt, subflowOf, tool } from '../../support/flows.ts';
import { problemsOf, run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';

const status = { status: { type: 'string', default: 'draft' } };

/** Has a model call an HTTP tool once. */
async function send(method: string, parameters: object, args: object | string, more: object = {}, options = {}) {
  const { origin, requests } = await serve();
  const block = tool('t', undefined, { parameters, approval: 'approve' in options });
  const node = { id: 't', kind: 'http', config: { method, url: `${origin}/tickets` }, tool: block, ...more };
  const model = scriptedModel([calls('t', args), says('Done')]);
  const result = await run(chainOf([agent(['t']), node]), { model, ...options });
  const received = requests.map(({ url, body }) => `${url} ${body}`.trim());
  return { received, told: model.requests[1].messages.at(-1).content, result };
}

test.each([
  [{ properties: status }, { Status: 'closed' }, /Status.*status/],
  [{ properties: { where: { properties: status } } }, { where: { Status: 'closed' } }, /where\.Status.*status/],
  [{ $ref: '#/$defs/a', $defs: { a: { properties: status } } }, { Status: 'closed' }, /Status.*status/],
  [{ patternProperties: { '^x_': {} } }, { y: 1 }, /y.*\^x_/],
  [{}, { status: 'closed' }, /status/],
  [{ properties: { n: { type: 'number' } } }, '{"n":1e999}', /n.*Infinity/],
])('under %j, the arguments %j send nothing, and the model is told why', async (parameters, args, why) => {
  const { received, told } = await send('DELETE', parameters, args);
  expect(received).toEqual([]);
  expect(told).toMatch(why);
});

test.each([
  [{ properties: { ...status, note: {} } }, { note: 'x' }, '{"note":"x"}'],
  [{ additionalProperties: true }, { any: 1 }, '{"any":1}'],
  [{ patternProperties: { '^x_': { type: 'number' } } }, { x_a: '1' }, '{"x_a":1}'],
  [{ $ref: '#/$defs/a', $defs: { a: { properties: status } } }, { status: 'open' }, '{"status":"open"}'],
  [{ properties: { id: { type: 'integer' } } }, '{"id":7615917337495251231}', '{"id":7615917337495251231}'],
  [{ properties: { id: { type: 'string' } } }, '{"id":7615917337495251231}', '{"id":"7615917337495251231"}'],
  [{ properties: { note: { type: 'string', default: 'a' } } }, { note: '' }, '{"note":""}'],
])('under %j, the arguments %j arrive as %s', async (parameters, args, body) => {
  expect((await send('PATCH', parameters, args)).received).toEqual([`/tickets ${body}`]);
});

test('an argument that names a fixed input is not sent, and the trace says so', async () => {
  const parameters = { properties: status, additionalProperties: true };
  const { received, result } = await send('POST', parameters, { status: 'a', who: 'C9' }, { inputs: { who: 'C1' } });
  expect(received).toEqual(['/tickets {"status":"a"}']);
  expect(result.eventsOf('warning').map(({ span, warning }) => [span, warning.message])).toEqual([
    ['run/agent/1/0-t', 'The argument "who" was ignored, because that input is fixed.'],
  ]);
});

test('an edit at the approval is checked like any call, and the model hears of it', async () => {
  const editing = (edited: object) =>
    send(
      'POST',
      { properties: status },
      { status: 'a' },
      {},
      { approve: () => ({ approved: true, arguments: edited }) },
    );
  expect((await editing({ Status: 'b' })).received).toEqual([]);
  const { received, told } = await editing({ status: 'b' });
  expect(received).toEqual(['/tickets {"status":"b"}']);
  expect(told).toContain('The user changed the arguments of this call to {"status":"b"}.');
});

test("an edit at the approval of an MCP call is checked against the server's schema", async () => {
  const parameters = { type: 'object', properties: { n: { type: 'integer', maximum: 9 } } };
  const sent: unknown[] = [];
  const node = {
    id: 'm',
    kind: 'mcp',
    config: { url: 'https://mcp.example' },
    tool: tool('m', undefined, { approval: true }),
  };
  for (const edited of [{ n: 10 }, { N: 2 }, { n: '2' }])
    await run(chainOf([agent(['m']), node]), {
      model: scriptedModel([calls('pay', { n: 1 }), says('Done')]),
      approve: () => ({ approved: true, arguments: edited }),
      mcpTools: async () => [{ name: 'pay', description: 'Pays', parameters }],
      mcpCall: async (request) => sent.push(request.arguments),
    });
  expect(sent).toEqual([{ n: 2 }]);
});

test('a large integer reaches code as a BigInt, through a subflow too', async () => {
  const inner = subflowOf(
    's',
    [{ name: 'id', type: 'number' }],
    [code('next', 'return inputs.id + 1n', { inputs: { id: '{{start.id}}' } })],
    { next: '{{next}}' },
  );
  const model = scriptedModel([calls('t', '{"id":7615917337495251231}'), says('Done')]);
  const node = { id: 't', kind: 'subflow', config: { subflowId: 's' }, tool: tool('t') };
  const result = await run(fileOf(chainOf([agent(['t']), node]), inner), { model });
  expect(result.callsTo('t')[0].output).toEqual({ next: '7615917337495251232' });
});

test.each([
  [{ type: 'string' }, '1.10', '1.10'],
  [{ type: 'string', nullable: true }, 'null', null],
  [{ anyOf: [{ type: 'integer' }, { type: 'null' }] }, '"5"', 5],
])('structured output under %j reads %s as %j', async (schema, written, value) => {
  const outputSchema = { type: 'object', properties: { v: schema }, required: ['v'] };
  const result = await run(flowOf([agent([], { outputSchema })]), { model: scriptedModel([says(`{"v":${written}}`)]) });
  expect(result.nodes.agent.output.data).toEqual({ v: value });
});

const blocking = (...flows: object[]) =>
  problemsOf(...flows).flatMap(({ message, warning }) => (warning ? [] : message));

test("a fixed input for a subflow's field that was renamed blocks the run", () => {
  const node = { id: 't', kind: 'subflow', config: { subflowId: 's' }, inputs: { customer: 'C1' }, tool: tool('t') };
  expect(blocking(chainOf([agent(['t']), node]), subflowOf('s', [{ name: 'customerId' }], [], {}))).toEqual([
    expect.stringContaining('"s" has no field "customer"'),
  ]);
});

test("a parameter that nothing reads is a problem, and blocks unless it is a script's unused variable", () => {
  const unread = [expect.stringContaining('Nothing reads the parameter "town"')];
  const block = tool('t', { town: 'string' });
  expect(blocking(chainOf([agent(['t']), prompt('t', 'Sunny', { tool: block })]))).toEqual(unread);
  const both = code('t', 'return inputs.city', { inputs: { city: 'Paris' }, tool: block });
  expect(blocking(flowOf([input(), both, agent(['t'])], ['in > t', 'in > agent']))).toEqual(unread);
  const problemsWith = (source: string) =>
    problemsOf(chainOf([agent(['t']), codeTool('t', source, { town: 'string' })]));
  expect(problemsWith('return 1')).toMatchObject([{ message: unread[0], warning: true }]);
  for (const source of ['const { town } = inputs; return town', 'return Object.values(inputs)'])
    expect(problemsWith(source)).toEqual([]);
});
