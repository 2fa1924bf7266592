import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { saveFile, scratch, startCommand, tabloom } from '../support/command.ts';
import { exampleIn } from '../support/guide-example.ts';

test('a spoilt calculator gives the wrong answer that the debugging guide starts from', async () => {
  const template = readFileSync('public/templates/currency.tabloom.json', 'utf8');
  const spoilt = template.replace(/return Number\(result[^"]*/, exampleIn('debug-and-test', 'js').trim());
  expect((await tabloom(['run', saveFile(spoilt), '--demo'])).stdout).toContain('3,164 CNY');
  expect((await tabloom(['run', saveFile(template), '--demo'])).stdout).toContain('3,164.625 CNY');
});

test('the shipping guide’s server answers its request', async () => {
  const guide = readFileSync('docs/guides/ship.md', 'utf8');
  const { child, seen } = startCommand([...exampleIn('ship', 'sh').trim().split(' ').slice(1), '--port', '0']);
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => seen.stdout).toContain(' is at ');
  const [, path, body] = /^curl http:\/\/[^/]+(\S+) -d '(.*)'$/m.exec(guide)!;
  const response = await fetch(new URL(path, /http\S+/.exec(seen.stdout)![0]), { method: 'POST', body });
  expect(await response.json()).toMatchObject({ status: 'succeeded', answer: expect.stringContaining('ORD-500') });
});

test('the git guide’s flow passes its commands', async () => {
  const folder = scratch('flows');
  const path = join(folder, 'hello.tabloom.yaml');
  mkdirSync(folder);
  writeFileSync(path, exampleIn('work-in-git', 'yaml'));
  expect(await tabloom(['check', folder])).toMatchObject({ code: 0 });
  expect(await tabloom(['run', path])).toMatchObject({ code: 0, stdout: 'Good morning\n' });
});
