import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { chainOf, code, fileOf, input } from '../../support/flows.ts';

test('in the built library, it keeps a process alive while code runs and no longer', () => {
  const config = { code: 'await new Promise((done) => setTimeout(done, 50)); return "done"', timeoutMs: 600_000 };
  const file = fileOf(chainOf([input(), code('wait', '', { config })]));
  const program = `import { loadFlow, runFlow } from 'tabloom';
    console.log((await runFlow(loadFlow(${JSON.stringify(file)}))).nodes.wait.output)`;
  const options = { encoding: 'utf8', timeout: 20_000 } as const;
  expect(execFileSync(process.execPath, ['--input-type=module', '--eval', program], options)).toBe('done\n');
});
