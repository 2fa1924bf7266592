import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordCleaner, sameButRedacted } from '../../../src/adapters/secrets/records.ts';
import { findSuspects, masked, replaceSuspects } from '../../../src/adapters/secrets/suspects.ts';

const strong = (value: unknown, known = []) => findSuspects(value, known).filter((suspect) => suspect.strong);
const cleaned = (value: unknown, known = []) => replaceSuspects(value, strong(value, known));

test.each<[string, object, string]>([
  ['a JSON body', { body: { api_key: 'k-91ab' } }, 'k-91ab'],
  ['a nested body', { body: { auth: [{ clientSecret: 'shh' }] } }, 'shh'],
  ['JSON text', { body: '{"client_secret": "a\\"b c", "n": 1}' }, 'a"b c'],
  ['JSON text inside JSON text', { body: JSON.stringify({ data: '{"password":"hunter2"}' }) }, 'hunter2'],
  ['a form', { body: 'grant_type=password&client_secret=a%2Fb1' }, 'a/b1'],
  ['XML', { body: '<wsse:Password Type="text">hunter2</wsse:Password>' }, 'hunter2'],
  ['a query', { url: 'https://shop.example/?consumer_secret=cs_12&x=1' }, 'cs_12'],
  ['a path', { url: 'https://api.telegram.org/bot123:AAHdqTcvCH1v/send' }, '123:AAHdqTcvCH1v'],
  ['a webhook', { url: 'https://hooks.example/services/a8Hs72kdLq0Pz91mXc4v' }, 'a8Hs72kdLq0Pz91mXc4v'],
  ['a login', { url: 'postgres://admin:hunter2@db.example/app' }, 'admin:hunter2'],
  ["a vendor's header", { headers: { 'Circle-Token': 'abc' } }, 'abc'],
  ['a cookie', { headers: { Cookie: 'sid=1; theme=dark' } }, 'sid=1; theme=dark'],
  ['a cookie that a server sets', { headers: { 'set-cookie': 'sid=q81x; Path=/' } }, 'q81x'],
  ['a bearer token', { headers: { Authorization: 'Bearer xyz' } }, 'xyz'],
  ["a field's default", { fields: [{ name: 'password', default: 'open sesame' }] }, 'open sesame'],
  ['code', { code: "const apiKey = 'q1w2e3';" }, 'q1w2e3'],
  ['an .env file', { text: 'DEBUG=1\nDB_PASSWORD=hunter2\n' }, 'hunter2'],
  ['an exported variable', { text: 'export DB_PASSWORD=hunter2' }, 'hunter2'],
  ['a header in a command', { text: "curl -H 'X-Api-Key: q1w2e3r4' https://shop.example" }, 'q1w2e3r4'],
  ['YAML', { text: 'db:\n  password: hunter2\n' }, 'hunter2'],
  ['a Chinese message', { text: '我的密码：hunter2，请登录' }, 'hunter2'],
  ['a prompt', { template: 'Use sk-proj-4fJ8s0Qm2LxV7bN1 here' }, 'sk-proj-4fJ8s0Qm2LxV7bN1'],
])('a secret is found in %s', (_place, config, value) => {
  expect(strong({ config })).toMatchObject([{ value }]);
  expect(strong(cleaned({ config }))).toEqual([]);
});

test.each([
  { url: 'https://shop.example/?key=customer_id' },
  { url: 'https://shop.example/issue?key=PROJ-1234' },
  { url: 'https://shop.example/?page_token=a8Hs72kdLq0Pz91mXc4v' },
  { headers: { Authorization: 'Bearer {{login.body.token}}' } },
  { headers: { Authorization: 'Bearer $API_TOKEN' } },
  { body: { token: 'ETH', max_tokens: 4096 } },
  { template: 'Help {{in.customer_id}} reset a password' },
  { template: 'Forgot your password: click the link. The secret: patience.' },
  { code: 'const password = inputs.password; return { api_key: inputs.key1 };' },
])('%j is no strong guess', (config) => {
  expect(strong({ config })).toEqual([]);
});

test('a guessed value is also found where it is repeated', () => {
  const data = { reply: { access_token: 'tk/93+ab17' }, next: 'https://shop.example/?t=tk%2F93%2Bab17' };
  expect(cleaned(data)).toEqual({ reply: { access_token: '[redacted]' }, next: 'https://shop.example/?t=[redacted]' });
});

test('JSON text stays JSON when a number in it is replaced', () => {
  expect(JSON.parse(cleaned('{"password": 123456}') as string)).toEqual({ password: '[redacted]' });
});

test('a stored secret is replaced in any text, whatever its characters', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 12 }), fc.string(), (odd, around) => {
      const value = `Zq7${odd}x9Lm2Pw8Rt4Vb`;
      const data = [around + value, encodeURIComponent(value), JSON.stringify({ a: value }), { [value]: 1 }];
      expect(JSON.stringify(cleaned(data, [{ name: 'shop', value }]))).not.toMatch(/Zq7|x9Lm2/);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a record loses only stored secrets that cannot be there by chance', () => {
  const clean = recordCleaner(['ollama', 'test', '1234', 'customer_id', 'PROJ-1234', 'admin:password', 'tok-8c41d09b']);
  const text = 'ollama/ollama latest 1234 customer_id PROJ-1234 password';
  expect(clean({ text, id: 1234, echo: 'Bearer tok-8c41d09b' })).toEqual({ text, id: 1234, echo: 'Bearer [redacted]' });
});

test('a mark stands for any text, and the rest must be the same', () => {
  expect(sameButRedacted({ url: '/a?k=%5Bredacted%5D&n=1' }, { url: '/a?k=abc&n=1' })).toBe(true);
  expect(sameButRedacted({ url: '/a?k=[redacted]&n=1' }, { url: '/a?k=abc&n=2' })).toBe(false);
});

test('a mask shows nothing of a short secret, and little of a long one', () => {
  expect([masked('abc12'), masked('sk-proj-4fJ8s0Qm2LxV7bN1')]).toEqual(['••••••', 'sk-p••••••N1']);
});
