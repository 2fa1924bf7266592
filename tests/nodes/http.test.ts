import { expect, test } from 'vitest';
import { agent, chainOf, fileOf, flowOf, tool } from '../support/flows.ts';
import { run } from '../support/run.ts';
import { calls, says, scriptedModel } from '../support/scripted-model.ts';

async function send(flow, response = {}, model?) {
  const requests: any[] = [];
  const http = async (request) => (
    requests.push(request),
    { status: 200, headers: { h: '1' }, body: 'ok', ...response }
  );
  return { ...(await run(flow, { http, ...(model && { model }) })), request: requests[0] };
}
const step = (config, inputs = {}, response = {}) =>
  send(flowOf([{ id: 'h', kind: 'http', config: { url: 'x', ...config }, inputs }]), response);

test.each([
  ['api/{{inputs.v}}', '../admin', 'api/..%2Fadmin'],
  ['api?q={{inputs.v}}&flag', 'a&b=c', 'api?q=a%26b%3Dc&flag'],
  ['api/a%20b/{{inputs.v}}', '中 %', 'api/a%20b/%E4%B8%AD%20%25'],
  ['{{inputs.v}}/rest', 'http://127.0.0.1/a?b', 'http://127.0.0.1/a?b/rest'],
  ['api?q={{inputs.v}}', '', 'api?q='],
  ['api/{{inputs.v}}', '😀😀'.slice(0, 3), 'api/%F0%9F%98%80%EF%BF%BD'],
  ['api/{{inputs.v}}.json', '', 'api/.json'],
])('%s with %j is %s', async (url, v, sent) => {
  expect((await step({ url }, { v })).request.url).toBe(sent);
});

test.each([
  ['api/{{inputs.v}}/x', '..'],
  ['api/{{inputs.v}}?a', '.'],
  ['api/{{inputs.v}}', ''],
  ['api/{{inputs.v}}/', null],
  ['api/{{inputs.v}}{{inputs.v}}/x', '.'],
  ['api/%2E{{inputs.v}}/x', '.'],
])('%s with %j is not sent', async (url, v) => {
  const { error, request } = await step({ url }, { v });
  expect([error!.code, request]).toEqual(['http-node.segment', undefined]);
});

test('the query is added to what is written', async () => {
  expect((await step({ url: 'api?flag', query: { a: [1, '{{inputs.v}}'], none: null } }, { v: '&' })).request.url).toBe(
    'api?flag&a=1&a=%26',
  );
});

const awkward = 'He said "你好"\n\\ {{x}}';
const literal = awkward.replace('{{', '\\{{');

test.each([
  ['text', '{"in": "<\\"{{inputs.v}}>", "out": {{inputs.v}}, "list": {{inputs.list}} }'],
  ['an object', { in: '<"{{inputs.v}}>', out: '{{inputs.v}}', list: '{{inputs.list}}' }],
])('a JSON body written as %s arrives intact', async (_name, body) => {
  const { request } = await step({ method: 'post', body }, { v: literal, list: [1] });
  expect(JSON.parse(request.body)).toEqual({ in: `<"${awkward}>`, out: awkward, list: [1] });
  expect(request.headers).toEqual({ 'content-type': 'application/json' });
});

test.each(['a={{inputs.v}}', { a: '{{inputs.v}}' }])('a form body %j is encoded', async (body) => {
  expect((await step({ method: 'POST', bodyType: 'form', body }, { v: '1&b=2' })).request.body).toBe('a=1%26b%3D2');
});

test('a header cannot be split', async () => {
  expect((await step({ headers: { a: '{{inputs.v}}' } }, { v: 'x\r\nb: y' })).error!.code).toBe('http-node.header');
});

test('a status of 400 or more fails with the start of the body, unless accepted', async () => {
  const response = { status: 404, body: { why: 'gone' } };
  expect((await step({}, {}, response)).error!.message).toBe('GET x answered with status 404. {"why":"gone"}');
  expect((await step({ acceptAnyStatus: true }, {}, response)).nodes.h.output.status).toBe(404);
});

test('a model gets the status and the body, and no headers', async () => {
  const node = { id: 'h', kind: 'http', config: { url: 'api' }, tool: tool('h', {}) };
  const model = scriptedModel([calls('h'), says('Done')]);
  await send(chainOf([agent(['h']), node]), {}, model);
  expect(model.requests[1].messages.at(-1).content).toBe('{"status":200,"body":"ok"}');
});

test.each([
  [{ body: { status: 'open' } }, 'cannot have a body'],
  [{ url: 'api?colour=#{{inputs.v}}' }, '%23'],
  [{ method: 'POST', body: { a: 1 }, headers: { 'Content-Type': 'application/x-www-form-urlencoded' } }, 'type Form'],
])('%j would not arrive as written, so it does not run', async (config, message) => {
  await expect(step(config, { v: 'fff' })).rejects.toThrow(message);
});

test.each([
  [300, 'failed'],
  [302, 'failed'],
  [304, 'succeeded'],
])('a step that is left with status %i has %s', async (status, ending) => {
  expect((await step({}, {}, { status })).status).toBe(ending);
});

test('JSON text may be labelled as a form, as in an imported `curl -d`', async () => {
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const { request } = await step({ method: 'POST', headers, body: '{"a": "{{inputs.v}}"}' }, { v: '"' });
  expect(request).toMatchObject({ headers, body: '{"a": "\\""}' });
});

test.each([
  ['{"a": {{ JSON.stringify(inputs.v) }}}', { a: ['"'] }],
  ['{"a": {{JSON.stringify(inputs.v[0])}}}', { a: '"' }],
  ['{"a": "{{JSON.stringify(inputs.v)}}"}', { a: '["\\""]' }],
  ['{"a": {{JSON.stringify(inputs.v).trim()}}}', { a: '["\\""]' }],
])('%s is encoded once for its place', async (body, sent) => {
  const flow = flowOf([{ id: 'h', kind: 'http', config: { url: 'x', method: 'POST', body }, inputs: { v: ['"'] } }]);
  const { request } = await send({ ...fileOf(flow), version: 2 });
  expect(JSON.parse(request.body)).toEqual(sent);
});
