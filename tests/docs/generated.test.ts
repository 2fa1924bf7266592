import { expect, test } from 'vitest';
import { table, withParts } from '../support/generated.ts';

test('only the marked part of a page is replaced', () => {
  const page = (part: string) => `Before\n\n<!-- generated: keys -->\n\n${part}\n\n<!-- end -->\n\nAfter\n`;
  const keys = table(['Key', 'Count'], [['a|b', 2]]);
  expect(withParts(page('old'), { keys })).toBe(page('| Key | Count |\n| --- | --- |\n| a\\|b | 2 |'));
});

test('a page that has lost its mark fails', () => {
  expect(() => withParts('Text\n\n<!-- end -->\n', { keys: 'new' })).toThrow('<!-- generated: keys -->');
});
