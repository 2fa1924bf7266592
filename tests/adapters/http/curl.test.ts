import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { outlineCurl } from '../../../src/adapters/api-import/curl-outline.ts';
import { readCurl } from '../../../src/adapters/api-import/curl.ts';
import { FlowError } from '../../../src/core/failure.ts';
import { findOnPath } from '../../support/browser.ts';
import { tries } from '../../support/release.ts';
import { serve, type Seen } from './loopback.ts';
import { paste, runAsStep, runAsTool } from './pasted.ts';

const body = '{"text":"it\'s \\"50%off\\" & 中文!\\n","id":7615917337495251231}';
const notesOf = (command: string) => outlineCurl(command).notes.map(({ message }) => message);
const offered = (command: string) =>
  Object.fromEntries(outlineCurl(command).values.map(({ name, guess }) => [name, guess]));

describe('reading', () => {
  test.each([
    [
      'bash',
      String.raw`curl 'https://api.test/a?flag&b=%20' \
  -H 'content-type: application/json' \
  -H 'priority: u=1, i' \
  -b 'id=1' \
  -H 'sec-fetch-mode: cors' \
  --data-raw $'{"text":"it\'s \\"50%off\\" & 中文\u0021\\n","id":7615917337495251231}'`,
    ],
    [
      'cmd',
      String.raw`curl.exe ^"https://api.test/a?flag^&b=^%^20^" ^
  -X POST ^
  -H ^"content-type: application/json^" ^
  -H ^"priority: u=1, i^" ^
  -b ^"id=1^" ^
  -H ^"sec-fetch-mode: cors^" ^
  --data-raw ^"^{^\^"text^\^":^\^"it's ^\^\^\^"50^%^off^\^\^\^" ^& ^中^文^!^\^\n^\^",^\^"id^\^":7615917337495251231^}^"`.replaceAll(
        '\n',
        '\r\n',
      ),
    ],
  ])('a command copied from a browser for %s', (_shell, command) => {
    const headers = [['content-type', 'application/json']];
    expect(readCurl(command)).toMatchObject({ method: 'POST', url: 'https://api.test/a?flag&b=%20', headers, body });
    expect(notesOf(command)).toEqual([
      'Left out, because a browser will not send them: Cookie, sec-fetch-mode',
      'Left out, because the browser added them by itself: priority',
    ]);
  });

  const post = { method: 'POST', headers: [['X-A', '1'], expect.anything()], body: 'a=b' };
  test.each([
    ['$ curl -sSLXPUT api.test/a -m 2', { method: 'PUT', url: 'https://api.test/a', timeoutMs: 2000 }],
    ['curl localhost:3000 -d a=1 -d a=2', { method: 'POST', url: 'http://localhost:3000', body: 'a=1&a=2' }],
    ['curl -G https://api.test?a --data-urlencode "q=a&b c"', { method: 'GET', url: 'https://api.test?a&q=a%26b+c' }],
    [`curl https://api.test \\ -H 'X-A: 1' \\ -d 'a=b'`, post],
    [`curl https://api.test \\  \n -H 'X-A: 1' \\\u00a0-d 'a=b'`, post],
    ['curl -T \ud800.txt https://a.test/', { url: 'https://a.test/%EF%BF%BD.txt' }],
    ['curl https://api.test -H ‘X-A: 1’ -d “a=b”', post],
    ['curl.exe https://api.test `\n -H "X-A: 1" `\n -d "a=b"', post],
    ['```sh\n# Make one\ncurl https://api.test -H "X-A: 1" -d a=b\n```', post],
    [String.raw`curl.exe ^"https://api.test^" --data-raw ^"price=^\$5^"`, { body: 'price=$5' }],
    [
      String.raw`curl a.test --form 'meta="{\"a\":\"b\"}";type=application/json' --form 'to="@news"'`,
      {
        form: [
          { name: 'meta', value: '{"a":"b"}', type: 'application/json' },
          { name: 'to', value: '@news' },
        ],
      },
    ],
  ])('%s', (command, request) => {
    expect(readCurl(command)).toMatchObject(request);
  });

  test.each([
    ['wget a', 'not a cURL command'],
    ["curl 'https://api.test", 'never closed'],
    ['curl -s', 'no address'],
    ['curl a.test -d @body.json', 'the file "body.json"'],
    ['curl a.test -F "file=<a.png"', 'the file "a.png"'],
    ['curl a.test --aws-sigv4 x', '--aws-sigv4 is not supported'],
    ['curl a.test –X DELETE', '"–X" belongs to no option'],
    ['curl a.test/1\ncurl a.test/2', '"curl" belongs to no option'],
    ['curl a.test -X GET -d a=1', 'cannot have a body'],
    ["curl 'a.test /b'", 'not one http'],
    ['curl $HOST/a', 'not one http'],
    ["curl 'a.test/[1-3]'", 'not one http'],
    ['curl a.test -d "$NAME=1"', 'Only your shell knows $NAME'],
    [String.raw`curl a.test -H "X-User: corp\\$USER"`, 'Only your shell knows $USER'],
  ])('%s is refused by name', (command, message) => {
    expect(() => outlineCurl(command)).toThrow(message);
  });

  test('what is left out is named', () => {
    expect(notesOf('curl -k a.test -o out.json | jq .')).toEqual([
      'Left out, as it is for the shell: | jq .',
      'Left out, as a node has no such settings: -k, -o',
    ]);
  });

  test('any text gives a request or a named failure', () => {
    const units = [...Array.from(`a '"\\$^\n-=@|中{}[]:,&“’`), ' -d ', ' -H ', ' -F ', ' --json ', '$A'];
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...units), maxLength: 20 }), (text) => {
        try {
          expect(JSON.stringify(paste(`curl a.test/${text}`))).not.toContain('\\u0000');
        } catch (error) {
          if (!(error instanceof FlowError)) throw error;
        }
      }),
      { seed: 1, numRuns: tries(3000) },
    );
  });
});

describe('what is offered', () => {
  test('an id is no secret, and a secret is one wherever it stands', () => {
    expect(offered("curl 'a.test/issue?key=PROJ-1234'")).toMatchObject({ key: 'parameter' });
    const command = `curl 'a.test/bot123:AAH-x/send?consumer_secret=cs_1' -H 'Circle-Token: abc'
      --json '{"auth":{"client_secret":"shh"},"text":"Hi"}'`;
    const { config, credentials, parameters } = paste(command);
    expect(Object.values(credentials).map(({ value }) => value)).toEqual(['123:AAH-x', 'cs_1', 'abc', 'shh']);
    expect(JSON.stringify(config)).not.toMatch(/AAH|cs_1|abc|shh|Hi/);
    expect(parameters.required).toEqual(['text']);
  });

  test('a parameter says which field it fills', () => {
    const { parameters, config } = paste(
      `curl 'a.test/transfers?filter[kind]=a&tags[]=b' --json '{"from":{"id":1},"to":{"id":2},"sum":{"value":3}}'`,
    );
    expect(parameters.properties).toEqual({
      filter_kind: { type: 'string' },
      tags: { type: 'string' },
      from_id: { type: 'number', description: 'from.id' },
      to_id: { type: 'number', description: 'to.id' },
      value: { type: 'number', description: 'sum.value' },
    });
    expect(config.body).toBe(
      '{"from":{"id":{{inputs.from_id}}},"to":{"id":{{inputs.to_id}}},"sum":{"value":{{inputs.value}}}}',
    );
  });

  test.each([
    ['query User($id: ID!) { user(id: $id) { name } }', 'fixed'],
    ['mutation{close(id:$id){ok}}', 'fixed'],
    ['{ viewer { login } }', 'fixed'],
    ['query planners compared', 'parameter'],
    ['{"status":"open"}', 'parameter'],
  ])('only a GraphQL document is kept as pasted: %s', (query, use) => {
    const json = JSON.stringify({ query, variables: { id: 'u1' } });
    expect(offered(`curl a.test --json '${json}'`)).toEqual({ query: use, id: 'parameter' });
  });

  test('a variable of the shell is never a value', () => {
    const { values } = outlineCurl('curl "a.test/users/$ID" -H "Authorization: Bearer $API_TOKEN"');
    expect(values.slice(1)).toMatchObject([
      { name: 'id', missing: true, guess: 'parameter', choices: ['parameter', 'credential'] },
      { name: 'Authorization', missing: true, guess: 'credential', choices: ['parameter', 'credential'] },
    ]);
  });
});

describe('what the server receives', () => {
  test.each([
    [
      `/refunds -H 'Content-Type: application/json' -d '{"order":"A-1","amount":500}'`,
      { order: 'B-77', amount: 5 },
      { method: 'POST', url: '/refunds', body: '{"order":"B-77","amount":5}' },
    ],
    ['/weather?city=Paris', { city: 'Tokyo & Co' }, { url: '/weather?city=Tokyo%20%26%20Co' }],
    ['/orders/42 -X DELETE', { order_id: '7' }, { method: 'DELETE', url: '/orders/7' }],
    ["/a -d 'to[id]=1&note=x'", { to_id: '2', note: 'a&b' }, { body: 'to[id]=2&note=a%26b' }],
    [
      `/a --json '{"a":{"id":7615917337495251231},"tags":["x"]}'`,
      { id: '7615917337495251232', tags: ['y', '"'] },
      { body: '{"a":{"id":7615917337495251232},"tags":["y","\\""]}' },
    ],
  ])('the arguments of a tool, and no sample: %s', async (rest, given, expected) => {
    const { origin, requests } = await serve();
    await runAsTool(paste(`curl ${origin}${rest}`), given);
    expect(requests).toMatchObject([expected]);
  });

  test('nothing, when the model leaves a parameter out', async () => {
    const { origin, requests } = await serve();
    await runAsTool(paste(`curl ${origin}/refunds --json '{"order":"A-1","amount":500}'`), { order: 'B-77' });
    expect(requests).toEqual([]);
  });

  test('every secret, each in its place', async () => {
    const { origin, requests } = await serve();
    const pasted = paste(`curl '${origin}/bot123:AAH-x/a?api_key=q%26' -u admin:pw -H 'X-Api-Key: one'
      -H 'X-Api-Secret: two' --json '{"password":"a\\"b"}'`);
    expect(Object.keys(pasted.credentials)).toHaveLength(6);
    await runAsStep(pasted);
    const headers = { authorization: `Basic ${btoa('admin:pw')}`, 'x-api-key': 'one', 'x-api-secret': 'two' };
    expect(requests).toMatchObject([{ url: '/bot123:AAH-x/a?api_key=q%26', headers, body: '{"password":"a\\"b"}' }]);
  });

  test('the escapes of a value as they were, when the switches are left alone', async () => {
    const { origin, requests } = await serve();
    const body = '<a><password>R&amp;D-1</password></a>';
    const pasted = paste(`curl '${origin}/a?gbk=%C4%E3' -H 'Content-Type: text/xml' -d '${body}'`);
    expect(Object.values(pasted.credentials)).toMatchObject([{ value: 'R&D-1' }]);
    await runAsStep(pasted);
    expect(requests).toMatchObject([{ url: '/a?gbk=%C4%E3', body }]);
  });

  /** A request without what each client is free to choose: its own headers, a boundary and optional escapes. */
  async function meaningOf({ method, url, headers, body }: Seen) {
    const type = headers['content-type'] ?? '';
    const { pathname, searchParams } = new URL(url, 'http://a');
    const content = !body
      ? ''
      : /form/.test(type)
        ? [...(await new Response(body, { headers: { 'content-type': type } }).formData())]
        : /json/.test(type)
          ? JSON.parse(body)
          : body;
    const sent = Object.entries(headers).filter(([name]) => /^(x-|authorization)/.test(name));
    const path = pathname.split('/').map(decodeURIComponent);
    return {
      method,
      path,
      query: [...searchParams],
      sent: Object.fromEntries(sent),
      type: type.split(';')[0],
      content,
    };
  }

  test.skipIf(!findOnPath('curl') || !findOnPath('bash'))(
    'what curl itself sends, however the switches are set',
    async () => {
      const { origin, requests } = await serve((_seen, response) => response.end());
      const textOf = (units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 5 });
      const ascii = [...Array.from(`a1 '"\\$&=+%;@#:/{}`), '{{'];
      const text = textOf([...ascii, '中', '\n']).map((rest) => `v${rest}e`);
      const line = textOf(ascii).map((rest) => `v${rest}e`);
      const some = (option: string, value: fc.Arbitrary<string>, names: string[]) =>
        fc
          .array(value, { minLength: 1, maxLength: names.length })
          .map((values) => values.flatMap((each, index) => [option, names[index] + each]));
      const json = fc.dictionary(
        fc.constantFrom('a', 'b c', 'token'),
        fc.oneof(text, fc.nat(), fc.array(text), fc.record({ a: text })),
      );
      const words = fc.tuple(
        fc.tuple(text, text).map(([id, q]) => [`${origin}/items/${encodeURIComponent(id)}?q=${encodeURIComponent(q)}`]),
        some('-H', line, ['X-A: ', 'X-Api-Key:']),
        fc.oneof(fc.constant([]), some('-u', line, ['user:']), some('-H', line, ['Authorization: Bearer '])),
        fc.oneof(
          fc.constantFrom([], ['-X', 'DELETE']),
          some('--data-urlencode', text, ['a=', 'a=', 'password=']),
          some('--data-urlencode', text, ['a=', 'b=']).map((data) => ['-G', ...data]),
          some('--form-string', line, ['a=', 'b=']),
          some(
            '-F',
            line.map((value) => `"${value.replace(/["\\]/g, '\\$&')}"`),
            ['a=', 'b='],
          ),
          text.map((data) => ['-XPUT', '-H', 'Content-Type: text/plain', '--data-raw', data]),
          json.map((data) => ['-H', 'Content-Type: application/json', '-d', JSON.stringify(data, null, 1)]),
        ),
      );
      const quotings = [
        (word: string) => `'${word.replaceAll("'", `'\\''`)}'`,
        (word: string) => `"${word.replace(/["\\$]/g, '\\$&')}"`,
        (word: string) => `$'${word.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n')}'`,
      ];
      const picks = fc.array(fc.nat(2), { minLength: 7, maxLength: 7 });
      await fc.assert(
        fc.asyncProperty(words, picks, fc.constantFrom(' ', ' \\\n  '), async (groups, picks, gap) => {
          const command = ['curl', ...groups.flat().map((word, at) => quotings[picks[at % 7]](word))].join(gap);
          requests.length = 0;
          // Only PATH is passed on, so that no proxy or .curlrc applies.
          await promisify(execFile)('bash', ['-c', command.replace('curl', 'curl -q')], {
            env: { PATH: process.env.PATH },
          });
          let at = 0;
          const { error } = await runAsStep(paste(command, ({ choices }) => choices[picks[at++ % 7] % choices.length]));
          expect(error).toBeFalsy();
          expect(requests).toHaveLength(2);
          expect(await meaningOf(requests[1])).toEqual(await meaningOf(requests[0]));
        }),
        { seed: 1, numRuns: tries(30) },
      );
    },
    60_000,
  );

  test.each([
    ['application/json', '{"id": 7615917337495251231, "text": "{{not.a.reference}} 中文"}'],
    ['application/x-www-form-urlencoded', 'a=1&a=%202'],
    ['application/xml', '<a>R&amp;D</a>'],
  ])('a %s body that is left as it is, byte for byte', async (type, body) => {
    const { origin, requests } = await serve();
    await runAsStep(paste(`curl '${origin}/a?flag' -H 'Content-Type: ${type}' --data-raw '${body}'`, () => 'fixed'));
    expect(requests).toMatchObject([{ method: 'POST', url: '/a?flag', headers: { 'content-type': type }, body }]);
  });
});

test.each([
  [
    'curl a.test -F "scan=@a.png;type=image/png"',
    { method: 'POST', bodyType: 'multipart', body: { scan: '{{inputs.scan}}' } },
  ],
  ['curl a.test --data-binary @a.png', { method: 'POST', bodyType: 'file', body: '{{inputs.file}}' }],
  ['curl a.test/up/ -T dir/a.png', { method: 'PUT', bodyType: 'file', url: 'https://a.test/up/a.png' }],
])('%s asks for a file', (command, expected) => {
  const { config, parameters, samples } = paste(command);
  expect(config).toMatchObject(expected);
  expect([Object.values(parameters.properties!), samples]).toEqual([[{ type: 'string', format: 'file' }], {}]);
});

test('a parameter whose name cannot be kept tells the model that name', () => {
  const { config, parameters } = paste(`curl https://api.test --json '{"订单号":"A","渠道":"B","größe":"C"}'`);
  expect(parameters.properties).toMatchObject({
    value: { description: '订单号' },
    value_2: { description: '渠道' },
    gr_e: { description: 'größe' },
  });
  expect(config.body).toBe('{"订单号":"{{inputs.value}}","渠道":"{{inputs.value_2}}","größe":"{{inputs.gr_e}}"}');
});
