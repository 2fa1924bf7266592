import { describe, expect, test } from 'vitest';
import { json, serve } from '../adapters/http/loopback.ts';
import { chainOf, code, flowOf, input } from '../support/flows.ts';
import { problemsOf, run } from '../support/run.ts';

const http = (config, more = {}) => ({ id: 'h', kind: 'http', config, ...more });
const step = (config, more = {}, options = {}) => run(flowOf([http(config, more)]), options);
const warningsOf = (result) => result.eventsOf('warning').map(({ warning }) => warning.code);

describe('a body', () => {
  const xml = { bodyType: 'text', headers: { 'Content-Type': 'text/xml' } };
  test.each([
    [{ body: '{{inputs.v}}' }, '{"a": 1.0}', '{"a": 1.0}'],
    [{ body: '{{inputs.v}}' }, 'plain', '"plain"'],
    [{ ...xml, body: '<a b="{{inputs.v}}">{{inputs.v}}</a>' }, 'R&"D', '<a b="R&amp;&quot;D">R&amp;&quot;D</a>'],
    [{ ...xml, body: '<![CDATA[{{inputs.v}}]]>' }, '&]]>', '<![CDATA[&]]]]><![CDATA[>]]>'],
    [{ ...xml, body: '{{inputs.v}}' }, '<a/>', '<a/>'],
    [{ bodyType: 'text', headers: { 'content-type': 'application/json' }, body: '["{{inputs.v}}"]' }, '"', '["\\""]'],
  ])('%j with %j arrives as %s', async (config, v, body) => {
    const { origin: url, requests } = await serve();
    await step({ method: 'POST', url, ...config }, { inputs: { v } });
    expect(requests).toMatchObject([{ body }]);
  });

  test.each([{ bodyType: 'multipart' }, { bodyType: 'form', headers: { 'Content-Type': 'multipart/form-data' } }])(
    '%j can be parsed as multipart',
    async (config) => {
      const { origin: url, requests } = await serve();
      const fields = { a: 'x\r\n--tabloom-boundary-0--', 名: '值' };
      await step({ method: 'POST', url, body: fields, ...config });
      const [{ body, headers }] = requests;
      const form = await new Response(body, { headers: { 'content-type': headers['content-type']! } }).formData();
      expect(Object.fromEntries(form)).toEqual(fields);
    },
  );
});

test('a header is sent, reported or a problem', async () => {
  const { origin: url, requests } = await serve();
  const result = await step({ url, headers: { 'X-A': '1', 'x-a': '2', Host: 'shop.test' } });
  expect(requests[0].headers['x-a']).toBe('1, 2');
  expect(warningsOf(result)).toEqual(['network.unsentHeaders']);
  for (const name of ['', 'X-A:'])
    expect(problemsOf(flowOf([http({ url, headers: { [name]: '1' } })]))).toMatchObject([
      { at: `config.headers.${name}.#name` },
    ]);
});

test.each([
  ['POST', 301, 'x', 'network.bodyRedirect'],
  ['POST', 302, null, 'network.bodyRedirect'],
  ['POST', 303, 'x', 'network.seeOther'],
  ['PUT', 303, 'x', 'network.seeOther'],
  ['POST', 303, null, 'GET '],
  ['POST', 307, 'x', 'POST x'],
  ['PUT', 301, 'x', 'PUT x'],
  ['GET', 302, null, 'GET '],
])('a %s answered with %i, with the body %j, gives %s', async (method, status, body, outcome) => {
  const { origin, requests } = await serve(({ url }, response) =>
    response.writeHead(url === '/' ? status : 200, { location: '/next' }).end(),
  );
  const { error } = await step({ method, url: origin, body, bodyType: 'text' });
  const followed = requests.slice(1).map((request) => `${request.method} ${request.body}`);
  expect([...followed, ...(error ? [error.code] : [])]).toEqual([outcome]);
});

describe('a response', () => {
  const latin1 = (text) => Buffer.from(text, 'latin1');
  const answered = async (type, bytes) => {
    const headers = { ...(type && { 'content-type': type }), 'set-cookie': ['a=1', 'b=2'] };
    const { origin: url } = await serve((_seen, response) => response.writeHead(200, headers).end(bytes));
    return step({ url });
  };

  test.each([
    ['application/json; charset=utf8mb4', '{"a":"中"}', { a: '中' }],
    ['application/problem+json', '5', 5],
    ['text/html', latin1('<meta charset="gbk">\xd6\xd0'), '<meta charset="gbk">中'],
    ['application/rss+xml', latin1('<?xml encoding="ISO-8859-1"?>\xe9'), '<?xml encoding="ISO-8859-1"?>é'],
    ['text/plain; charset=windows-1252', latin1('\x805'), '€5'],
    [
      'application/pdf',
      '%PDF',
      { type: 'file', name: 'file.pdf', mediaType: 'application/pdf', size: 4, id: expect.any(String) },
    ],
    ['application/x-ndjson', '{"a":1}\n', '{"a":1}\n'],
    ['text/csv', '[1]', '[1]'],
    ['', '[1]', [1]],
  ])('labelled "%s" is read as that', async (type, bytes, body) => {
    const result = await answered(type, bytes);
    expect(result.nodes.h.output.body).toEqual(body);
    expect(result.nodes.h.output.headers['set-cookie']).toBe('a=1, b=2');
    expect(warningsOf(result)).toEqual([]);
  });

  test('fails if it is broken JSON, and warns of a bad byte', async () => {
    expect((await answered('application/json', '{"items":[1,')).error?.code).toBe('network.brokenJson');
    const result = await answered('application/json', latin1('["\xe9"]'));
    expect([result.nodes.h.output.body, warningsOf(result)]).toEqual([['\ufffd'], ['network.unreadable']]);
  });
});

test.each([
  ['POST', 400, { statuses: [503] }, 1],
  ['POST', 503, { statuses: [503] }, 3],
  ['POST', 500, {}, 3],
  ['POST', 'silence', {}, 1],
  ['POST', 'silence', { unsafe: true }, 3],
  ['GET', 'silence', {}, 3],
])('a %s that gets %s with the retry %j is sent %i times', async (method, status, retry, count) => {
  const { origin: url, requests } = await serve(
    (_seen, response) => status !== 'silence' && json(response, 0, +status),
  );
  await step({ method, url, timeoutMs: status === 'silence' ? 400 : 20_000 }, { retry: { times: 2, ...retry } });
  await expect.poll(() => requests.length).toBe(count);
});

describe('credentials', () => {
  const secret = '12:a"b/c&d+e';
  const allowing = (origin, values) => ({
    credentials: Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, { value, origins: [origin] }]),
    ),
  });

  test('several go in one request, each escaped for its place, and none comes back', async () => {
    const { origin, requests } = await serve();
    const config = {
      method: 'POST',
      url: `${origin}/bot{{credentials.a}}/send`,
      query: { k: '{{credentials.a}}' },
      headers: { 'X-Key': '{{credentials.a}}' },
      body: { key: '{{credentials.a}}' },
      credential: { name: 'b' },
    };
    const { events } = await step(config, {}, allowing(origin, { a: secret, b: 'second-token' }));
    expect(requests).toMatchObject([
      {
        url: `/bot12:a%22b%2Fc%26d%2Be/send?k=${encodeURIComponent(secret)}`,
        headers: { 'x-key': secret, authorization: 'Bearer second-token' },
        body: JSON.stringify({ key: secret }),
      },
    ]);
    expect(JSON.stringify(events)).not.toMatch(/c&d|c%26d|second-token/);
  });

  test.each([{ credential: { name: 'a' } }, { headers: { Authorization: 'Bearer {{credentials.a}}' } }])(
    'a pasted "Bearer" is not doubled by %j',
    async (config) => {
      const { origin: url, requests } = await serve();
      await step({ url, ...config }, {}, allowing(url, { a: ' Bearer xyz\n' }));
      expect(requests[0].headers.authorization).toBe('Bearer xyz');
    },
  );

  test('data that spells a slot stays text', async () => {
    const { origin: url, requests } = await serve();
    const flow = chainOf([
      input({ name: 'v' }),
      http({ method: 'POST', url, body: ['{{in.v}}', '{{credentials.a}}'] }),
    ]);
    await run(flow, { inputs: { v: '{{credentials.a}}' }, ...allowing(url, { a: 'real-token' }) });
    expect(requests[0].body).toBe('["{{credentials.a}}","real-token"]');
  });

  test('a slot goes to no other origin, and follows no redirect', async () => {
    const other = await serve();
    const { origin } = await serve((_seen, response) => response.writeHead(307, { location: other.origin }).end());
    const to = (url) => step({ method: 'PUT', url, body: ['{{credentials.a}}'] }, {}, allowing(origin, { a: secret }));
    expect((await to(other.origin)).error?.code).toBe('network.wrongOrigin');
    expect((await to(origin)).error?.code).toBe('network.redirect');
    expect(other.requests).toEqual([]);
  });

  test.each([
    http({ url: 'https://{{credentials.a}}.api.test/' }),
    http({ url: '{{credentials.a}}/x' }),
    http({ url: 'https://api.test/{{credentials.a.b}}' }),
    http({ url: 'https://api.test/' }, { inputs: { a: '{{credentials.a}}' } }),
    { id: 'p', kind: 'prompt', config: { template: '{{credentials.a}}' } },
  ])('%j is a problem', (node) => {
    expect(problemsOf(flowOf([node])).filter(({ warning }) => !warning)).toMatchObject([
      { message: expect.stringMatching(/credential/i) },
    ]);
  });

  test("another server's data is left alone", async () => {
    const body = { repo: 'ollama/ollama', tag: 'latest', n: 1234 };
    const { origin: url } = await serve((_seen, response) => json(response, body));
    const connection = { baseUrl: url, apiKey: 'ollama', model: 'm' };
    const { nodes } = await step(
      { url },
      {},
      { connection, ...allowing('https://api.test', { a: 1234 + '', b: 'test' }) },
    );
    expect(nodes.h.output.body).toEqual(body);
  });
});

describe('"[redacted]"', () => {
  const onward = (url, body) => http({ method: 'POST', url, body }, { id: 'next' });

  test('is never sent for a secret, however it was reshaped', async () => {
    const { origin: url, requests } = await serve();
    const reshape = code('c', 'return `<${inputs.v}>`', { inputs: { v: '{{h.body.headers.authorization}}' } });
    const flow = chainOf([http({ url, credential: { name: 'a' } }), reshape, onward(url, ['{{c}}'])]);
    const { error } = await run(flow, { credentials: { a: { value: 'real-token', origins: [url] } } });
    expect([error?.code, requests.length]).toEqual(['network.redacted', 1]);
  });

  test('is never sent from a stored run', async () => {
    const { origin: url, requests } = await serve();
    const known = new Map([['run/h', { status: 200, headers: { token: '[redacted]' }, body: null }]]);
    const { error } = await run(chainOf([http({ url }), onward(url, ['{{h.headers.token}}'])]), { known });
    expect([error?.code, requests]).toEqual(['network.redacted', []]);
  });

  test("is sent as a user's or a server's own word", async () => {
    const { origin: url, requests } = await serve((_seen, response) => json(response, 'Name: [redacted]'));
    const flow = chainOf([input({ name: 'v' }), http({ url }), onward(url, ['{{in.v}}', '{{h.body}}'])]);
    await run(flow, { inputs: { v: '[redacted]' } });
    expect(requests[1].body).toBe('["[redacted]","Name: [redacted]"]');
  });
});
