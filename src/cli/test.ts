import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { diffLines } from 'diff';
import { isFlowPath } from '../adapters/folder/folder.ts';
import { readFlowText } from '../adapters/flow-file/read.ts';
import { readText } from '../adapters/folder/open-file.ts';
import type { Host } from '../core/engine/host.ts';
import { excerpt } from '../core/json.ts';
import { sidesOf, type Breach } from '../runtime/tests/checks.ts';
import { readTest } from '../runtime/tests/format.ts';
import { reportOf, runTest, sendOnlyNamed, type TestResult } from '../runtime/tests/run-test.ts';
import { commandHost, interruption } from './environment.ts';
import { isFolder, withPathInErrors } from './files.ts';
import { openFlow } from './open-flow.ts';
import { exitCodes, type Flags } from './options.ts';
import { print, report } from './terminal.ts';

const marks = { passed: '✓', failed: '✗', stale: '?', cancelled: '■' } as const;

export function test(path: string, flags: Flags): Promise<number> {
  return (isFolder(path) ? testFolder : testFile)(path, flags, interruption());
}

/** Of each draft that has tests. A file that is refused does not keep the others from being tested. */
async function testFolder(root: string, flags: Flags, signal: AbortSignal): Promise<number> {
  if (flags.approve) throw new Error('--approve names the tools of one flow. Name its file, not the folder.');
  const codes: number[] = [];
  for (const name of (await readdir(root)).filter(isFlowPath).sort()) {
    const path = join(root, name);
    try {
      const { file } = await withPathInErrors(path, async () => readFlowText(await readText(path)));
      if (!file.flows[0].tests?.length) continue;
      (flags.json ? report : print)(path);
      codes.push(await testFile(path, flags, signal, { file: path }));
    } catch (error) {
      report((error as Error).message);
      codes.push(exitCodes.refused);
    }
    if (signal.aborted) return exitCodes.cancelled;
  }
  if (codes.length === 0) throw new Error(`${root}: No file named NAME.tabloom.yaml in this folder has tests.`);
  return codes.includes(exitCodes.failed) ? exitCodes.failed : Math.max(...codes);
}

/** `about` goes into each line of JSON. */
async function testFile(path: string, flags: Flags, signal: AbortSignal, about = {}): Promise<number> {
  const program = await openFlow(path, flags.live === true);
  const tests = await withPathInErrors(path, async () => (program.main.flow.tests ?? []).map(readTest));
  if (tests.length === 0)
    throw new Error(`${path}: This flow has no tests. In the editor, choose "Save as test" on a run.`);
  if (flags.model && !flags.live) report('Warning: without --live no model is asked, so --model has no effect.');
  const { host, clean } = commandHost(program, flags, flags.live === true);
  const options = {
    clean,
    live: flags.live,
    ...sendOnlyNamed(program, onModel(host, flags.model), flags.approve ?? [], (name) =>
      report(`To let a live test make this change, pass --approve ${name}.`),
    ),
    signal,
  };

  const counts = { passed: 0, failed: 0, stale: 0, cancelled: 0 };
  for (const each of tests) {
    const result = await runTest(program, each, options);
    counts[result.verdict]++;
    print(flags.json ? JSON.stringify({ ...about, ...reportOf(each.name, result) }) : toLines(each.name, result));
  }
  const { passed, failed, stale, cancelled } = counts;
  (flags.json ? report : print)(`${passed} passed, ${failed} failed, ${stale} stale`);
  if (stale > 0) report('Record a stale test again in the editor, or run it with --live.');
  if (cancelled > 0) return exitCodes.cancelled;
  if (failed > 0) return exitCodes.failed;
  return stale > 0 ? exitCodes.refused : exitCodes.succeeded;
}

/** Changes the model only as a request is sent, so that the request still matches the test's recording. */
function onModel(host: Host, model: string | undefined): Host {
  return model ? { ...host, model: (request, context) => host.model({ ...request, model }, context) } : host;
}

function toLines(name: string, { verdict, breaches }: TestResult): string {
  const title = `${marks[verdict]} ${name}${verdict === 'passed' ? '' : ` (${verdict})`}`;
  return [title, ...breaches.flatMap(explain).map((line) => `    ${line}`)].join('\n');
}

function explain({ failure, expected, actual }: Breach): string[] {
  if (actual === undefined) return [failure.message];
  if (expected === undefined) return [failure.message, `It is: ${excerpt(actual, 500)}`];
  const { before, after } = sidesOf(expected, actual);
  const lines = diffLines(before, after).flatMap(({ value, added, removed }) => {
    const sign = added ? '+' : removed ? '-' : ' ';
    return Array.from(value.matchAll(/([^\n]*)\n/g), ([, line]) => `${sign} ${line}`);
  });
  return [`${failure.message} (- actual, + expected)`, ...lines];
}
