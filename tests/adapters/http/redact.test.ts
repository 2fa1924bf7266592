import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from '../../../src/adapters/http/redact.ts';

const base64 = (text: string) => Buffer.from(text).toString('base64');

test('a secret is removed in every spelling', () => {
  const secrets = fc
    .string({ unit: fc.constantFrom(...Array.from('aZ09+/="\\&%.*( 密😀')) })
    .map((text) => `sk-live${text}x`);
  fc.assert(
    fc.property(secrets, (secret) => {
      const spellings = [
        secret,
        encodeURIComponent(secret),
        encodeURIComponent(encodeURIComponent(secret)),
        new URLSearchParams({ k: secret }).toString().slice(2),
        JSON.stringify(secret).slice(1, -1).replaceAll('/', '\\/'),
        secret.replace(/[^\w]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
        base64(secret),
      ];
      for (const text of spellings) expect(redact(`<${text}>`, [secret])).toBe('<[redacted]>');
      for (const user of ['a:', 'ab:', 'abc:'])
        expect(redact(base64(`${user}${secret}!`), [secret])).toContain('[redacted]');
    }),
    { seed: 1 },
  );
});

test('keys, numbers, nested values and a lone password are covered', () => {
  const value = { 12345678: [12345678, { said: 'bad password open-sesame' }], kept: [1, null, true] };
  expect(redact(value, ['12345678', 'ann:open-sesame'])).toEqual({
    '[redacted]': ['[redacted]', { said: 'bad password [redacted]' }],
    kept: [1, null, true],
  });
});

test('a placeholder too short to be a secret leaves text alone', () => {
  expect(redact('an example', ['', 'x'])).toBe('an example');
});
