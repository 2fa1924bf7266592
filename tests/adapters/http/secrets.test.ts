import { expect, test } from 'vitest';
import { findSecret } from '../../../src/adapters/http/secrets.ts';

const url = 'https://api.test/v1';

test.each([
  [{ url, headers: { Authorization: 'Bearer s3cret' } }, { type: 'bearer' }, 's3cret', url],
  [{ url, headers: { authorization: `Basic ${btoa('a:s3cret')}` } }, { type: 'basic' }, 'a:s3cret', url],
  [{ url, headers: { Authorization: 'Token s3cret' } }, { type: 'header', key: 'Authorization' }, 'Token s3cret', url],
  [{ url, headers: { 'X-Goog-Api-Key': 's3cret' } }, { type: 'header', key: 'X-Goog-Api-Key' }, 's3cret', url],
  [{ url, query: { appid: 's3cret' } }, { type: 'query', key: 'appid' }, 's3cret', url],
  [
    { url: `${url}?flag&api_key=s3cret%2F&q={{a.b}}` },
    { type: 'query', key: 'api_key' },
    's3cret/',
    `${url}?flag&q={{a.b}}`,
  ],
  [{ url: 'https://a:s3cret%40@api.test/v1' }, { type: 'basic' }, 'a:s3cret@', url],
])('the secret in %j moves into a credential', (config, carried, value, cleanUrl) => {
  const found = findSecret(config)!;
  const credential = { name: 'api_test', ...carried };
  expect(found).toMatchObject({ credential, value, origin: 'https://api.test', config: { url: cleanUrl, credential } });
  expect(JSON.stringify(found.config)).not.toContain('s3cret');
  expect(findSecret(found.config)).toBeUndefined();
});

test('references, blanks and ordinary names are left alone', () => {
  const headers = { Authorization: 'Bearer {{login.body.token}}', 'X-Api-Key': '', 'X-Idempotency-Key': 'abc' };
  expect(findSecret({ url: `${url}?page_token=abc&keyword=cat&key={{a.b}}`, headers })).toBeUndefined();
});

test('a host that is a reference binds the secret to no origin', () => {
  expect(findSecret({ url: 'https://{{a.host}}/?token=abc' })).toMatchObject({ value: 'abc', origin: undefined });
});
