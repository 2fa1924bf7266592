import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const manual = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...manual.map((name) => `docs/${name}`)];
const read = (path: string) => readFileSync(path, 'utf8');
const anchorsOf = (path: string) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} -]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file and a heading that exist', () => {
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
      page,
      path: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(
    links.filter(({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))),
  ).toEqual([]);
});

test('both READMEs list every page', () => {
  for (const readme of ['README.md', 'docs/README.zh-CN.md']) {
    expect(
      pages.filter((page) => !page.includes('README') && !read(readme).includes(page.replace('docs/', ''))),
    ).toEqual([]);
  }
});

test('both READMEs give the same speeds', () => {
  const speedsIn = (readme: string) => read(readme).match(/[\d.]+×/g);
  expect(speedsIn('docs/README.zh-CN.md')).toEqual(speedsIn('README.md'));
});

test('every security claim names a test that exists', () => {
  const claims = [...read('docs/reference/security.md').matchAll(/`(\S+\.(?:test|spec)\.ts)` ((?:"[^"]+",? ?)+)/g)];
  expect(claims.length).toBeGreaterThan(10);
  for (const [, file, names] of claims)
    for (const [, name] of names.matchAll(/"([^"]+)"/g)) expect(read(`tests/${file}`)).toContain(`'${name}`);
});
