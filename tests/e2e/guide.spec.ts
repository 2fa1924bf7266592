import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { scratch } from '../support/command.ts';
import { chainOf, fileOf, input } from '../support/flows.ts';
import { hostPage } from '../support/page-host.ts';
import { openInPage } from '../support/page.ts';
import { longForm } from '../support/release.ts';

const root = resolve(import.meta.dirname, '../..');

/** A copy of the source with the guide's files added, and a function that runs a script there. */
function followGuide() {
  const copy = scratch('source');
  for (const name of ['src', 'public', 'index.html', 'app.html', 'package.json', 'tsconfig.json', 'vite.config.ts']) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
  const files = [
    ...readFileSync(join(root, 'docs/contributing/architecture.md'), 'utf8').matchAll(/```tsx? (\S+)\n(.*?)```/gs),
  ];
  expect(files).toHaveLength(3);
  for (const [, path, source] of files) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    writeFileSync(join(copy, path), source);
  }
  const registry = join(copy, 'src/nodes/kinds.ts');
  const registered = readFileSync(registry, 'utf8').replace('NodeKind[] = [', '$&wordCount,');
  writeFileSync(registry, `import { wordCount } from './word-count/node.ts';\n${registered}`);
  const options = { cwd: copy, env: { ...process.env, TABLOOM_PAGE_DIR: join(copy, 'page') } };
  return { copy, npmRun: (script: string) => promisify(execFile)('npm', ['run', script], options) };
}

test('the kind that the guide adds has the right types', async () => {
  await expect(followGuide().npmRun('typecheck')).resolves.toBeDefined();
});

test('following the guide adds a kind with one folder and its registration', async ({ page }) => {
  test.skip(!longForm, 'It builds the page again.');
  test.slow();
  const { copy, npmRun } = followGuide();
  await npmRun('build:page');

  const host = await hostPage(join(copy, 'page'));
  await page.goto(host.url);
  await openInPage(page, fileOf(chainOf([input({ name: 'line', type: 'text', default: 'to be or not to be' })])));
  await page.getByRole('navigation').getByRole('button', { name: 'Word count' }).click();
  await page.getByRole('switch', { name: 'Count each word once' }).click();
  await page.getByRole('banner').getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('treeitem', { name: /^Word count/ }).click();
  await expect(page.getByRole('group', { name: /^Details of/ })).toContainText(/count\W*4/);
  host.close();
});
