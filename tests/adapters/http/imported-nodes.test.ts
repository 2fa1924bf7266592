import { expect, test } from 'vitest';
import { parseCurl } from '../../../src/adapters/http/curl.ts';
import { parseOpenApi } from '../../../src/adapters/http/openapi.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';
import { serve } from './loopback.ts';

test.each([
  ['application/json', '{"id": 7615917337495251231, "text": "{{not.a.reference}} 中文"}'],
  ['application/x-www-form-urlencoded', 'a=1&a=%202'],
])('a pasted cURL command sends its %s body unchanged', async (type, body) => {
  const { origin, requests } = await serve();
  const { config } = parseCurl(`curl '${origin}/a?flag' -H 'Content-Type: ${type}' --data-raw '${body}'`);
  await run({ id: 'flow', nodes: [{ id: 'request', kind: 'http', config }] });
  expect(requests).toMatchObject([{ method: 'POST', url: '/a?flag', headers: { 'content-type': type }, body }]);
});

test('an agent calls an imported OpenAPI operation', async () => {
  const { origin, requests } = await serve();
  const parameters = [
    { name: 'id', in: 'path', schema: { type: 'string' } },
    { name: 'tag[]', in: 'query', schema: { type: 'array', items: { type: 'string' } } },
    { name: 'unset', in: 'query', schema: { type: 'string' } },
  ];
  const put = { operationId: 'save', parameters, requestBody: { content: { 'application/json': {} } } };
  const document = { openapi: '3.1.0', servers: [{ url: origin }], paths: { '/pets/{id}': { put } } };
  const [{ node }] = parseOpenApi(JSON.stringify(document)).operations;
  const model = scriptedModel([calls('save', { id: 'a/b', tag_: ['x', 'y'], body: { name: '"猫"' } }), says('Done')]);
  await run(
    { id: 'flow', nodes: [{ id: 'agent', kind: 'agent', uses: [node.id], inputs: { prompt: 'Go' } }, node] },
    { model },
  );
  expect(requests).toMatchObject([
    { method: 'PUT', url: '/pets/a%2Fb?tag%5B%5D=x&tag%5B%5D=y', body: '{"name":"\\"猫\\""}' },
  ]);
});
