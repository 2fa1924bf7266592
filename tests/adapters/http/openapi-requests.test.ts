import { expect, onTestFinished, test } from 'vitest';
import { parseOpenApi } from '../../../src/adapters/api-import/openapi.ts';
import { loadFlow, runFlow } from '../../../src/index.ts';
import { agent, chainOf, fileOf } from '../../support/flows.ts';
import { calls, says, startModelServer } from '../../support/model-server.ts';
import { serve } from './loopback.ts';
import { callTool } from './pasted.ts';

/** What the server receives when a model calls the imported operation. Each credential's value is `NAME-value`. */
async function received(operation: object, given: object, more: object = {}, path = '/a') {
  const { origin, requests } = await serve();
  const document = { openapi: '3.1.0', servers: [{ url: origin }], paths: { [path]: operation }, ...more };
  const [{ node, credentials }] = parseOpenApi(JSON.stringify(document), origin).operations;
  const stored = credentials.map(({ name }) => [name, { value: `${name.split('_').at(-1)}-value`, origins: [origin] }]);
  await callTool(node, given, Object.fromEntries(stored));
  expect(requests).toHaveLength(1);
  return requests[0];
}

const text = { type: 'string' };
const list = { type: 'array', items: text };
const object = { type: 'object', additionalProperties: text };
const bodyOf = (type: string, properties: object, more: object = {}) => ({
  requestBody: { content: { [type]: { schema: { type: 'object', properties }, ...more } } },
});

test('an agent calls an imported operation', async () => {
  const parameters = [
    { name: 'id', in: 'path', schema: text },
    { name: 'tag[]', in: 'query', schema: list },
    { name: 'unset', in: 'query', schema: text },
  ];
  const put = { parameters, requestBody: { content: { 'application/json': {} } } };
  expect(
    await received({ put }, { id: 'a/b', tag_: ['x', 'y'], body: { name: '"猫"' } }, {}, '/pets/{id}'),
  ).toMatchObject({
    method: 'PUT',
    url: '/pets/a%2Fb?tag%5B%5D=x&tag%5B%5D=y',
    body: '{"name":"\\"猫\\""}',
  });
});

test('a default is left to the server', async () => {
  const status = { ...text, default: 'draft' };
  const parameters = [{ name: 'mode', in: 'query', schema: status }];
  const json = { parameters, ...bodyOf('application/json', { note: text, status }) };
  expect(await received({ patch: json }, { body: { note: 'x' } })).toMatchObject({ url: '/a', body: '{"note":"x"}' });
  const form = bodyOf('application/x-www-form-urlencoded', { note: text, status });
  expect((await received({ patch: form }, { note: 'x' })).body).toBe('note=x');
});

test.each([
  [{ style: 'deepObject', explode: true, schema: object }, { a: '1', b: '2' }, 'p[a]=1&p[b]=2'],
  [{ schema: object }, { a: '1', b: '2' }, 'a=1&b=2'],
  [{ explode: false, schema: object }, { a: '1', b: '2' }, 'p=a,1,b,2'],
  [{ explode: false, schema: list }, ['1', '2'], 'p=1,2'],
  [{ style: 'pipeDelimited', schema: list }, ['1', '2'], 'p=1|2'],
  [{ style: 'spaceDelimited', schema: list }, ['1', '2'], 'p=1 2'],
  [{ content: { 'application/json': { schema: object } } }, { a: '1' }, 'p={"a":"1"}'],
])('a query parameter declared as %j', async (declared, p, query) => {
  const { url } = await received({ get: { parameters: [{ name: 'p', in: 'query', ...declared }] } }, { p });
  expect(decodeURIComponent(url)).toBe(`/a?${query}`);
});

test('a nested form is written with brackets', async () => {
  const items = { type: 'array', items: { type: 'object', properties: { price: text } } };
  const deep = { style: 'deepObject', explode: true };
  const encoding = { metadata: deep, items: deep };
  const post = bodyOf('application/x-www-form-urlencoded', { metadata: object, items }, { encoding });
  const { body } = await received({ post }, { metadata: { order: '6735' }, items: [{ price: 'p1' }] });
  expect(decodeURIComponent(body)).toBe('metadata[order]=6735&items[0][price]=p1');
});

test('Swagger 2.0 joins a list with commas', async () => {
  const get = { parameters: [{ name: 'p', in: 'query', ...list }] };
  expect((await received({ get }, { p: ['1', '2'] }, { openapi: undefined, swagger: '2.0' })).url).toBe('/a?p=1,2');
});

test('an operation that needs several credentials sends each its own way', async () => {
  const securitySchemes = {
    shop: { type: 'apiKey', in: 'header', name: 'X-Shop-Key' },
    user: { type: 'http', scheme: 'bearer' },
    app: { type: 'apiKey', in: 'query', name: 'app' },
  };
  const get = { security: [{ shop: [], user: [], app: [] }] };
  expect(await received({ get }, {}, { components: { securitySchemes } })).toMatchObject({
    url: '/a?app=app-value',
    headers: { authorization: 'Bearer user-value', 'x-shop-key': 'shop-value' },
  });
});

test.each([
  [bodyOf('multipart/form-data', { body: { ...text, format: 'binary' } }), /filename="a.txt"[^]*\r\n\r\nhello\r\n/],
  [{ requestBody: { content: { 'application/octet-stream': {} } } }, /^hello$/],
])('an agent uploads an attachment that it names: %j', async (post, sent) => {
  const { origin, requests } = await serve();
  const document = { openapi: '3.1.0', servers: [{ url: origin }], paths: { '/a': { post } } };
  const [{ node }] = parseOpenApi(JSON.stringify(document), origin).operations;
  const model = await startModelServer([calls(node.tool.name, { body: 'a.txt' }), says('Done')]);
  onTestFinished(() => model.close());
  const flow = loadFlow({
    ...fileOf(chainOf([{ id: 'chat', kind: 'chat-trigger' }, agent(['up']), { ...node, id: 'up', kind: 'http' }])),
    version: 2,
  });
  const connection = { baseURL: model.baseURL, model: 'm' };
  await runFlow(flow, { files: [new File(['hello'], 'a.txt')], connection, approve: () => true });
  expect(requests[0].body).toMatch(sent);
});
