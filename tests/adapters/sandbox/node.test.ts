import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, onTestFinished, test } from 'vitest';

test('built and away from node_modules, it keeps a process alive while code runs and no longer', async () => {
  const outDir = mkdtempSync(join(tmpdir(), 'tabloom-sandbox-'));
  onTestFinished(() => rmSync(outDir, { recursive: true }));
  const output = { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' };
  const input = { index: 'src/adapters/sandbox/node.ts', cli: 'src/adapters/sandbox/errors.ts' };
  await build({ mode: 'node', logLevel: 'error', build: { outDir, rolldownOptions: { input, output } } });
  const run = (script) =>
    execFileSync(
      process.execPath,
      ['--input-type=module', '-e', `import { runCode, warmUp } from './index.mjs'; ${script}`],
      { cwd: outDir, encoding: 'utf8', timeout: 20_000 },
    );

  expect(run('warmUp()')).toBe('');
  expect(
    run(`const code = 'await new Promise((done) => setTimeout(done, 50)); return "done"';
      const { value } = await runCode({ code, inputs: {}, timeoutMs: 600000 }, { signal: new AbortController().signal });
      console.log(value)`),
  ).toBe('done\n');
});
