import { parser } from '@lezer/javascript';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { changeLanguage } from '../../src/i18n/messages.ts';
import { jsonErrors, syntaxErrors } from '../../src/ui/code-editor/syntax-errors.ts';
import { diffRows } from '../../src/ui/diff-rows.ts';
import { formatCount, formatDuration, formatRelativeTime, formatSize } from '../../src/ui/format.ts';
import { isSubmitKey } from '../../src/ui/keyboard.ts';
import { searchItems } from '../../src/ui/search.ts';

const scriptErrors = (code) => syntaxErrors(code, parser.parse(code));

test('durations and sizes round into the next unit', () => {
  expect([0.25, 12, 999.7, 1240, 59_990, 3_720_000].map(formatDuration)).toEqual([
    '0.3ms',
    '12ms',
    '1s',
    '1.2s',
    '1m 0s',
    '1h 2m',
  ]);
  expect([1500, 999_999].map(formatSize)).toEqual(['1.5 kB', '1 MB']);
});

test('formats follow the language', async () => {
  expect(formatRelativeTime(0, 5000)).toBe('now');
  onTestFinished(() => changeLanguage('en'));
  changeLanguage('zh');
  expect(formatRelativeTime(0, 180_000)).toBe('3分钟前');
  expect(formatCount(25_000, 'compact')).toBe('2.5万');
});

test('Enter submits, unless it ends a composition or Shift is held', () => {
  const presses = [{}, { isComposing: true }, { keyCode: 229 }, { shiftKey: true }];
  expect(presses.map((press) => isSubmitKey({ key: 'Enter', ...press }))).toEqual([true, false, false, false]);
});

test('a search puts labels before descriptions', () => {
  const items = [
    { label: 'Loop', description: 'Runs an agent' },
    { label: 'Sub-agent' },
    { label: 'Agent' },
    { label: 'Code' },
  ];
  expect(searchItems(items, ' AGENT').map(({ label }) => label)).toEqual(['Agent', 'Sub-agent', 'Loop']);
});

test('a diff holds both texts whole', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'a\n', 'a\n', 'b c\n', '\n', '中文', ' '), { maxLength: 40, size: 'max' })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const without = (type) =>
        diffRows(before, after)
          .filter((row) => row.type !== type)
          .flatMap(({ parts }) => parts.map((part) => part.text))
          .join('');
      expect([without('added'), without('removed')]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});

test('code may return and await at its top level', () => {
  expect(scriptErrors('const a = await f();\nfor await (const b of a) {}\nreturn { a };')).toEqual([]);
  expect(scriptErrors('return (1 +;')).toMatchObject([{ from: 11 }]);
});

test('a marked range counts as a value in JSON', () => {
  expect(jsonErrors('{"a": {{b.c}}}', [{ from: 6, to: 13, tone: 'pill' }])).toEqual([]);
  expect(jsonErrors('{"a": {{b.c}}}')).toHaveLength(1);
});
