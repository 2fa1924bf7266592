import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { saveFlows } from '../../support/command.ts';
import { chainOf, output, prompt } from '../../support/flows.ts';
import { race, type Row } from '../row.ts';

const node =
  (...args: string[]) =>
  () =>
    execFileSync(process.execPath, args, { encoding: 'utf8', stdio: 'pipe' });

export async function startUp(): Promise<Row> {
  const command = fileURLToPath(new URL('../../../dist/node/cli.js', import.meta.url));
  const file = saveFlows(chainOf([prompt('p', 'Hello'), output({ text: '{{p.text}}' })]));
  const { ours, ...floors } = await race(
    { ours: node(command, 'run', file), '`node -e 0`': node('-e', '0') },
    { rounds: 15, check: (printed, name) => assert.equal(printed, name === 'ours' ? 'Hello\n' : '') },
  );
  return { work: 'The command, from start to exit, on a flow of two nodes', tabloom: ours, floors };
}
