import { diffLines } from 'diff';
import type { Host } from '../core/engine/host.ts';
import { excerpt } from '../core/json.ts';
import { sidesOf, type Breach } from '../runtime/tests/checks.ts';
import { readTest } from '../runtime/tests/format.ts';
import { reportOf, runTest, sendOnlyNamed, type TestResult } from '../runtime/tests/run-test.ts';
import { commandHost, interruption } from './environment.ts';
import { withPathInErrors } from './files.ts';
import { openFlow } from './open-flow.ts';
import { exitCodes, type Flags } from './options.ts';
import { print, report } from './terminal.ts';

const marks = { passed: '✓', failed: '✗', stale: '?', cancelled: '■' } as const;

export async function test(path: string, flags: Flags): Promise<number> {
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
    signal: interruption(),
  };

  const counts = { passed: 0, failed: 0, stale: 0, cancelled: 0 };
  for (const each of tests) {
    const result = await runTest(program, each, options);
    counts[result.verdict]++;
    print(flags.json ? JSON.stringify(reportOf(each.name, result)) : toLines(each.name, result));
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
