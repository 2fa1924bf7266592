import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { longForm } from '../support/release.ts';

const root = resolve(import.meta.dirname, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'tabloom-package-'));
// npm hands its scripts its own settings, which would point the installs below back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(?:npm_(?:package|lifecycle|config_local_prefix)|VITEST|NODE_ENV|TABLOOM_)/.test(name),
  ),
);
const sh = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, env })).stdout;

afterAll(() => rmSync(scratch, { recursive: true }), 60_000);

/** The files that git tracks or would track, as they are now, in a folder of their own. */
async function copySource(name: string) {
  const folder = join(scratch, name);
  const files = (await sh(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(folder, file));
  return folder;
}

const sources = {
  async 'npm pack'() {
    const folder = await copySource('packed');
    cpSync(join(root, 'dist'), join(folder, 'dist'), { recursive: true });
    return join(folder, (await sh(folder, 'npm', 'pack', '--ignore-scripts', '--silent')).trim());
  },
  async 'a git URL'() {
    const folder = await copySource('repository');
    await sh(folder, 'git', 'init', '--quiet');
    await sh(folder, 'git', 'add', '.');
    await sh(
      folder,
      'git',
      '-c',
      'user.name=Test',
      '-c',
      'user.email=test@example.invalid',
      'commit',
      '--quiet',
      '-m',
      'Test',
    );
    return `git+file://${folder}`;
  },
};

// From a git URL, npm installs every tool and builds the package.
describe.each(longForm ? Object.keys(sources) : ['npm pack'])('installed from %s', (name) => {
  const project = join(scratch, `user-${name.length}`);
  const command = join(project, 'node_modules/.bin/tabloom');
  const template = 'node_modules/tabloom/dist/page/templates/currency.tabloom.json';

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    await sh(project, 'npm', 'install', '--prefer-offline', await sources[name]());
  }, 900_000);

  test('it carries only what it needs', () => {
    expect(readdirSync(join(project, 'node_modules')).filter((entry) => !entry.startsWith('.'))).toEqual([
      '@napi-rs',
      'tabloom',
      'zod',
    ]);
    expect(readdirSync(join(project, 'node_modules/tabloom'))).toEqual([
      'LICENSE',
      'README.md',
      'dist',
      'package.json',
    ]);
  });

  test('the command serves the page', async () => {
    const server = spawn(command, ['--port', '0'], { cwd: project, env });
    try {
      const [url] = /http:\S+/.exec(String(await once(server.stdout, 'data')))!;
      const script = /src="([^"]+\.js)"/.exec(await (await fetch(url)).text())![1];
      expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript');
    } finally {
      server.kill();
    }
  });

  test('the command runs a template', async () => {
    const result = JSON.parse(await sh(project, command, 'run', template, '--demo', '--json'));
    expect(JSON.stringify(result.nodes.calculate.output)).toContain('3164.625');
  });

  test('the library imports with its types', async () => {
    const program = `
      import * as z from 'zod';
      import { defineKind, loadFlow, runFlow } from 'tabloom';
      import file from './${template}' with { type: 'json' };
      const double = defineKind({
        kind: 'double',
        config: z.object({ n: z.number().default(21) }),
        // @ts-expect-error: the kind has no such setting
        resources: { url: 'address' },
        run: ({ config }) => config.n * 2,
      });
      const nodes = [{ id: 'd', kind: 'double' }];
      const own = loadFlow({ format: 'tabloom', version: 2, flows: [{ id: 'f', nodes }] }, { kinds: [double] });
      console.log((await runFlow(own)).nodes.d.output);
      const result = await runFlow(loadFlow(file), { demo: true });
      // @ts-expect-error: the status is text
      const status: number = result.status;
      console.log(status);`;
    writeFileSync(join(project, 'main.ts'), program);
    await sh(
      project,
      join(root, 'node_modules/.bin/tsc'),
      'main.ts',
      '--strict',
      '--module',
      'nodenext',
      '--outDir',
      '.',
    );
    expect(await sh(project, 'node', 'main.js')).toBe('42\nsucceeded\n');
  });
});
