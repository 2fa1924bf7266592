import { test } from 'vitest';
import { usage } from '../../src/cli/options.ts';
import { defaultLimits, type Limits } from '../../src/server/options.ts';
import { expectGenerated, table } from '../support/generated.ts';

test('the manual lists the command’s flags', async () => {
  // The help goes on with variables and exit codes, for which the page has tables.
  const [flags] = usage.replace('Usage:\n', '').replace(/^ {2}/gm, '').split('\n\n');
  await expectGenerated('docs/reference/command.md', { usage: `\`\`\`text\n${flags}\n\`\`\`` });
});

const meanings: Record<keyof Limits, string> = {
  runs: 'Runs at once in a process',
  modelRequests: 'Requests at once to one connection. Lower it for a local model',
  runSeconds: 'A run, from its start or its last answer. Waiting is not counted',
  bodyMb: 'A request’s size',
  requestSeconds: 'Time for a request to arrive',
  keepDays: 'Runs, conversations, files and idempotency keys, since last written',
  keepMb: 'Ended runs, oldest out first. Conversations and files each have as much again',
  visitorBodyMb: 'A visitor’s request',
  visitorRequests: 'A visitor’s runs and answers in a minute',
  addressRequests: 'The same, for an address',
  visitorTokens: 'A visitor’s model tokens in a day',
  publicTokens: 'The same, for all visitors',
};

test('the manual lists the server’s limits', async () => {
  const rows = Object.entries(defaultLimits).map(([name, value]) => [
    `\`${name}\``,
    value,
    meanings[name as keyof Limits],
  ]);
  await expectGenerated('docs/reference/server.md', { limits: table(['Name', 'Default', 'Limits'], rows) });
});
