import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { serve } from '../adapters/http/loopback.ts';
import { callTool, withHttpTool } from '../support/http-tool.ts';
import { problemsOf } from '../support/run.ts';

const text = { type: 'string' };
const refund = { properties: { order: text, amount: { type: 'number' } } };

async function received(config, schema, args) {
  const { origin, requests } = await serve();
  const result = await callTool(withHttpTool({ ...config, url: origin + (config.url ?? '/') }, schema), args);
  const [request] = requests;
  return { ...result, requests, request, line: request && decodeURIComponent(`${request.url} ${request.body}`.trim()) };
}

describe('an argument that no reference reads', () => {
  test.each([
    ['JSON text', { body: '{"order":"A-1","amount":500,"n":1.10}' }, '/ {"order":"B-77","amount":5,"n":1.10}'],
    ['an object', { body: { order: 'A-1', amount: 500 } }, '/ {"order":"B-77","amount":5}'],
    [
      'text labelled JSON',
      { bodyType: 'text', headers: { 'Content-Type': 'application/json' }, body: '{"amount":500}' },
      '/ {"amount":5,"order":"B-77"}',
    ],
    ['a form', { bodyType: 'form', body: 'amount=500&x=1&amount=9' }, '/ amount=5&x=1&order=B-77'],
    ['no body', {}, '/ {"order":"B-77","amount":5}'],
    ['the URL', { url: '/?order=A-1' }, '/?order=B-77 {"amount":5}'],
    ['a query', { method: 'GET', query: { order: 'A-1', x: 1 } }, '/?order=B-77&x=1&amount=5'],
    ['a DELETE', { method: 'DELETE', body: { order: 'A-1' } }, '/?amount=5 {"order":"B-77"}'],
  ])('replaces its sample in %s, or is added', async (_name, config, line) => {
    expect((await received({ method: 'POST', ...config }, refund, { order: 'B-77', amount: 5 })).line).toBe(line);
  });

  test('takes its sample with it when it is left out, and brings no default', async () => {
    const schema = { properties: { note: text, city: text, status: { ...text, default: 'draft' } } };
    const config = { method: 'PATCH', url: '/?city=Paris', body: { status: 'paid' } };
    expect((await received(config, schema, { note: 'x' })).line).toBe('/ {"note":"x"}');
  });

  test('is reported if it is null in a query', async () => {
    const schema = { properties: { status: { type: ['string', 'null'] } } };
    const { line, warnings } = await received({ url: '/?status=open' }, schema, { status: null });
    expect([line, warnings]).toEqual(['/', [expect.stringContaining('"status" was not sent')]]);
  });

  test('replaces nothing that the author wrote unless it is a parameter', async () => {
    const args = { role: 'admin', 'role[x]': 'admin', q: 'hi' };
    const { line, warnings } = await received({ url: '/?role=user' }, { additionalProperties: true }, args);
    expect(line).toBe('/?role=user&q=hi');
    expect(warnings).toHaveLength(2);
  });

  test.each([
    [{ bodyType: 'text', body: '<a/>' }, 'cannot reach', false],
    [{ body: [1] }, 'cannot reach', false],
    [{ body: { orderId: '{{credentials.key}}' } }, 'carries a credential', false],
    [{ body: { refund: { orderId: 'A-1' } } }, 'keeps its value', true],
    [{ body: { order_id: 'A-1' } }, 'keeps its value', true],
    [{ bodyType: 'form', body: 'refund[orderId]=A-1' }, 'keeps its value', true],
    [{ headers: { 'Order-Id': 'A-1' } }, 'keeps its value', true],
  ])('is a problem beside %j', (config, message, warning) => {
    const flow = withHttpTool({ method: 'POST', url: 'api', ...config }, { properties: { orderId: text } });
    expect(problemsOf(flow).map((problem) => [problem.message, !!problem.warning])).toEqual([
      [expect.stringContaining(message), warning],
    ]);
  });
});

test('a misspelt argument or an empty list sends nothing', async () => {
  const schema = { properties: { status: text, ids: { type: 'array' } } };
  for (const args of [{ Status: 'closed' }, { ids: [] }]) {
    const { requests, told } = await received({ method: 'DELETE' }, schema, args);
    expect(requests).toEqual([]);
    expect(told).toMatch(/status|empty list/);
  }
});

test.each([
  [{}, '/ {"id":1234567890123456789,"code":"1234567890123456789"}'],
  [{ body: { a: ['{{inputs.id}}', '{{inputs.code}}'] } }, '/ {"a":[1234567890123456789,"1234567890123456789"]}'],
  [{ body: '[{{inputs.id}},{{inputs.code}}]' }, '/ [1234567890123456789,"1234567890123456789"]'],
  [{ body: '{{inputs}}' }, '/ {"id":1234567890123456789,"code":"1234567890123456789"}'],
])('a long integer goes as a number, and long digits as text: %j', async (config, line) => {
  const schema = { properties: { id: { type: 'integer' }, code: text } };
  const args = '{"id":1234567890123456789,"code":"1234567890123456789"}';
  expect((await received({ method: 'POST', ...config }, schema, args)).line).toBe(line);
});

test.each([
  [{ bodyType: 'form', method: 'POST' }, { order: '6735', items: [{ n: 1 }] }, '/ v[order]=6735&v[items][0][n]=1'],
  [{ encoding: { query: { v: { style: 'deepObject' } } } }, { order: '6735' }, '/?v[order]=6735'],
  [{ encoding: { query: { v: { explode: true } } } }, { a: 1, b: 2 }, '/?a=1&b=2'],
  [{ encoding: { query: { v: { explode: false } } } }, { a: 1, b: 2 }, '/?v=a,1,b,2'],
  [{ encoding: { query: { v: { style: 'pipeDelimited' } } } }, [1, 2], '/?v=1|2'],
  [{ encoding: { query: { v: { contentType: 'application/json' } } } }, [1, 2], '/?v=[1,2]'],
  [{}, [1, 2], '/?v=1&v=2'],
  [{ url: '/?v[]=9' }, [1, 2], '/?v[]=1&v[]=2'],
])('%j writes %j as %s', async (config, v, line) => {
  expect((await received(config, { properties: { v: {} } }, { v })).line).toBe(line);
});

test('what an approval shows is what the server gets, after an edit too', async () => {
  const { origin, requests } = await serve();
  const config = { method: 'POST', url: `${origin}/{{credentials.key}}`, body: '{"order":"A-1","amount":500}' };
  const flow = withHttpTool(config, refund, { approval: true });
  const credentials = { key: { value: 'tok-8c41d09be7aa', origins: [origin] } };
  const asked: any[] = [];
  for (const edit of [undefined, { order: 'B-77', amount: 4 }]) {
    const approve = (request) => (asked.push(request), { approved: true, arguments: edit });
    await callTool(flow, { order: 'B-77', amount: 5 }, { credentials, approve });
  }
  const body = '{"order":"B-77","amount":5}';
  expect(asked[0].effect).toMatchObject({ method: 'POST', url: config.url, body });
  expect(JSON.stringify(asked)).not.toContain('tok-');
  expect(requests).toMatchObject([{ url: '/tok-8c41d09be7aa', body }, { body: '{"order":"B-77","amount":4}' }]);
});

test('every accepted argument appears in the request or is reported, and no sample does', async () => {
  const { origin, requests } = await serve((_seen, response) => response.end());
  const names = ['a', 'b c', 'd&e', '名', 'constructor', 'f[g]'];
  const some = fc.subarray(names);
  const shapes = {
    text: (mark) => `${mark} &="\\+%中`,
    list: (mark) => ['x', mark],
    object: (mark) => ({ deep: { er: mark } }),
    empty: () => [],
    null: () => null,
  };
  const situation = fc.record({
    method: fc.constantFrom('GET', 'POST', 'PATCH', 'DELETE'),
    body: fc.constantFrom('none', 'json', 'jsonText', 'form', 'multipart', 'text'),
    style: fc.constantFrom(undefined, 'deepObject', 'form', 'pipeDelimited'),
    parameters: some,
    inUrl: some,
    inBody: some,
    isRead: fc.boolean(),
    isOpen: fc.boolean(),
    given: fc.dictionary(fc.constantFrom(...names), fc.constantFrom('text', 'text', 'text', ...Object.keys(shapes))),
  });
  let sent = 0;
  const property = fc.asyncProperty(situation, async ({ method, body, style, parameters, given, ...where }) => {
    const each = (keys, value) => Object.fromEntries(keys.map((name) => [name, value(name)]));
    const written = (name) => (parameters.includes(name) ? 'SAMPLE' : 'fixed');
    const fields = each(where.inBody, written);
    const config = {
      method,
      url: `${origin}/?${new URLSearchParams(each(where.inUrl, written))}`,
      query: where.isRead && !where.inUrl.includes('a') && !where.inBody.includes('a') ? { z: '{{inputs.a}}' } : {},
      bodyType: { none: 'json', jsonText: 'json' }[body] ?? body,
      body: body === 'none' ? null : ({ jsonText: JSON.stringify(fields), text: 'plain' }[body] ?? fields),
      encoding: style && { query: each(names, () => ({ style })) },
    };
    const flow = withHttpTool(config, { properties: each(parameters, () => ({})), additionalProperties: where.isOpen });
    if (problemsOf(flow).some(({ warning }) => !warning)) return;
    const accepted = Object.keys(given).filter((name) => where.isOpen || parameters.includes(name));
    const markOf = (name) => `MARK${names.indexOf(name)}`;
    const args = each(accepted, (name) => shapes[given[name]](markOf(name)));

    requests.length = 0;
    const { warnings, callsTo } = await callTool(flow, args);
    if (requests.length === 0) {
      expect(callsTo('api')[0].status).toBe('failed');
      return;
    }
    sent++;
    const wire = requests[0].url + requests[0].body;
    expect(wire).not.toContain('SAMPLE');
    for (const name of accepted) {
      // A null that the author's own reference reads leaves its entry out, as the author wrote.
      if (name === 'a' && config.query.z && args.a === null) continue;
      const trace = { empty: /\[]|%5B%5D/, null: /null/ }[given[name]] ?? new RegExp(markOf(name));
      if (!warnings.some((warning) => warning.includes(`"${name}"`))) expect(wire).toMatch(trace);
    }
  });
  await fc.assert(property, { seed: 12, numRuns: 300 });
  expect(sent).toBeGreaterThan(100);
}, 30_000);
