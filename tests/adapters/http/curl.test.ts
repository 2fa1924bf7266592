import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCurl } from '../../../src/adapters/http/curl.ts';
import { FlowError } from '../../../src/core/failure.ts';

const body = '{"text":"it\'s \\"50%off\\" & 中文!\\n","id":7615917337495251231}';

test.each([
  [
    'bash',
    String.raw`curl 'https://api.test/a?flag&b=%20' \
  -H 'authorization: Bearer s3cret' \
  -H 'content-type: application/json' \
  -b 'id=1' \
  -H 'sec-fetch-mode: cors' \
  --data-raw $'{"text":"it\'s \\"50%off\\" & 中文\u0021\\n","id":7615917337495251231}' --compressed | jq .`,
  ],
  [
    'cmd',
    String.raw`curl.exe ^"https://api.test/a?flag^&b=^%^20^" ^
  -X POST ^
  -H ^"authorization: Bearer s3cret^" ^
  -H ^"content-type: application/json^" ^
  -b ^"id=1^" ^
  -H ^"sec-fetch-mode: cors^" ^
  --data-raw ^"^{^\^"text^\^":^\^"it's ^\^\^\^"50^%^off^\^\^\^" ^& ^中^文^!^\^\n^\^",^\^"id^\^":7615917337495251231^}^"`.replaceAll(
      '\n',
      '\r\n',
    ),
  ],
])('a command copied from a browser for %s', (_shell, command) => {
  const credential = { name: 'api_test', type: 'bearer' };
  const headers = { 'content-type': 'application/json' };
  expect(parseCurl(command)).toEqual({
    config: { method: 'POST', url: 'https://api.test/a?flag&b=%20', headers, bodyType: 'json', body, credential },
    forbiddenHeaders: ['Cookie', 'sec-fetch-mode'],
    secrets: [{ credential, value: 's3cret', origin: 'https://api.test' }],
  });
});

test.each([
  ['$ curl -sSLXPUT api.test/a -m 2', { method: 'PUT', url: 'https://api.test/a', timeoutMs: 2000 }],
  ['curl localhost:3000 -d a=1 -d a=2', { method: 'POST', url: 'http://localhost:3000', body: 'a=1&a=2' }],
  ['curl -G https://api.test?a --data-urlencode "q=a&b c"', { method: 'GET', url: 'https://api.test?a&q=a%26b+c' }],
  [`curl --json '{"a":"{{b}}"}' --url https://api.test`, { bodyType: 'json', body: '{"a":"\\{{b}}"}' }],
  ['curl https://api.test -u sk_1:', { credential: { type: 'basic' } }],
  ['curl https://api.test -F a=1', { body: expect.stringContaining('name="a"\r\n\r\n1\r\n') }],
])('%s', (command, config) => {
  expect(parseCurl(command).config).toMatchObject(config);
});

test('a second secret is reported and does not stay in the config', () => {
  const { config, secrets } = parseCurl('curl "https://api.test/?key=second" -H "X-Api-Key: first"');
  expect(secrets.map(({ value }) => value)).toEqual(['first', 'second']);
  expect(config).toEqual({ method: 'GET', url: 'https://api.test/', headers: {}, credential: secrets[0].credential });
});

test.each([
  ['wget a', 'not a cURL command'],
  ["curl 'https://api.test", 'never closed'],
  ['curl -s', 'no address'],
  ['curl a.test -d @body.json', 'the file "body.json"'],
  ['curl a.test --aws-sigv4 x', '--aws-sigv4 is not supported'],
])('%s is refused by name', (command, message) => {
  expect(() => parseCurl(command)).toThrow(message);
});

test('any quoted body survives, and any text gives a config or a named failure', () => {
  const text = fc.string({ unit: fc.constantFrom(...Array.from(`ab '"\\$^\n-=@|中`)) });
  fc.assert(
    fc.property(text, (data) => {
      expect(parseCurl(`curl 'a.test' --data-raw '${data.replaceAll("'", `'\\''`)}'`).config.body).toBe(data);
      try {
        parseCurl(`curl ${data}`);
      } catch (error) {
        expect(error).toBeInstanceOf(FlowError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
