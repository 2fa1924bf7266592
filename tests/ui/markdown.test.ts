import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { blockSplitter } from '../../src/ui/markdown/blocks.ts';
import { CodeBlock } from '../../src/ui/markdown/elements.tsx';
import { Prose } from '../../src/ui/markdown/rendered.tsx';
import { tries } from '../support/release.ts';

const splitBlocks = (text) => blockSplitter()(text);
const html = (source, unfinished = false) =>
  renderToStaticMarkup(createElement(Prose, { source, unfinished })).replaceAll('>\n<', '><');
const htmlByBlocks = (text) =>
  splitBlocks(text)
    .map(({ source, code }) => (code ? renderToStaticMarkup(createElement(CodeBlock, code)) : html(source)))
    .join('');

const pieces = [
  'Some **bold** text.',
  '# Heading',
  'Title\n===',
  '---',
  '> quote\n>\n> more',
  '- a\n- b',
  '* c\n\n  more of c',
  '1. one\n\n1. two',
  '3. three',
  '```js\nlet a;\n\n# no heading\n- no list\n```',
  '````\n```\n\ninner\n```\n````',
  '~~~\n```\n\nx\n~~~',
  '1. step\n\n   ```sh\n   run\n\n   more\n   ```',
  '- ```\n  code\n\n  ```',
  '| a | b |\n|---|---|\n| 1 | 2 |',
  'Text\n\n    indented\n\n    code',
  'See [the docs][d].',
  '\n[d]: https://example.com\n',
  'A note[^1].',
  '\n[^1]: The note.\n\nAfter.',
  '<div>\n\ntext</div>',
  '``` a `b` ```',
];

test('blocks render as the whole text does', () => {
  const text = fc
    .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('\n', '\n\n')), { maxLength: 7 })
    .map((parts) => parts.flat().join(''));
  fc.assert(
    fc.property(text, (source) => {
      expect(htmlByBlocks(source)).toBe(html(source));
    }),
    { seed: 1, numRuns: tries(300) },
  );
});

test('a streamed answer changes only its last block', () => {
  const text = pieces.filter((piece) => !piece.includes('[')).join('\n\n');
  const whole = splitBlocks(text).map(({ source }) => source);
  expect(whole.length).toBeGreaterThan(10);
  for (const { index } of text.matchAll(/\n/g)) {
    const settled = splitBlocks(text.slice(0, index))
      .slice(0, -1)
      .map(({ source }) => source);
    expect(settled).toEqual(whole.slice(0, settled.length));
  }
});

test('a text that comes bit by bit is cut as the whole is', () => {
  const parts = fc.array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('\n', '\n\n')), { maxLength: 10 });
  fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 9 }), (list, step) => {
      const text = list.flat().join('');
      const split = blockSplitter();
      for (let end = 0; end < text.length; end += step) split(text.slice(0, end));
      expect(split(text)).toEqual(splitBlocks(text));
      expect(split('Another text')).toEqual(splitBlocks('Another text'));
    }),
    { seed: 1, numRuns: tries(200) },
  );
});

test('a long list is cut between items and keeps its numbers', () => {
  const blocks = splitBlocks(Array.from({ length: 500 }, (_, index) => `${index + 1}. item\n`).join(''));
  expect(blocks.length).toBeGreaterThan(2);
  expect(html(blocks[1].source)).toContain(`<ol start="${blocks[0].source.split('\n').length}">`);
});

test('HTML stays text, and only web and mail links are links', () => {
  expect(html('<img src=x onerror=alert(1)> <script>a</script>')).not.toMatch(/<img|<script/);
  expect(html('[a](javascript:alert(1)) [b](data:text/html,x) [c](#/flow)')).toBe('<p>a b c</p>');
  expect(html('[a](https://example.com)')).toContain('target="_blank" rel="noopener noreferrer"');
});

test('a remote image waits to be asked for', () => {
  const shown = html('![chart](https://example.com/a.png)');
  expect(shown).toContain('Load image from example.com');
  expect(shown).not.toMatch(/<img|<link/);
});

test.each(['It costs $5 and $10', 'Rated $$ here', '3~5 days or 7~9 days', 'if a<b then'])(
  '%s stays as written while streaming',
  (text) => {
    expect(html(text, true)).toBe(`<p>${text.replace('<', '&lt;')}</p>`);
  },
);

test('bold works beside Chinese punctuation and before it is closed', () => {
  expect(html('**注意：**请核对')).toContain('<strong>注意：</strong>');
  expect(html('so **far', true)).toContain('<strong>far</strong>');
});
