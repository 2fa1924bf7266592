import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startAskingServer } from '../support/mcp/asking-mcp-server.ts';
import { saveFlows, script } from '../support/command.ts';
import { agent, chainOf, output } from '../support/flows.ts';
import { calls, says, startModelServer } from '../support/model-server.ts';

// util-linux's `script` gives the command a terminal.
test.runIf(spawnSync('script', ['--version']).status === 0)(
  "a server's question is asked at the terminal",
  async () => {
    const server = await startAskingServer('earlier');
    const model = await startModelServer([calls('book'), ({ body }) => says(body.messages.at(-1).content)]);
    const node = { id: 'server', kind: 'mcp', config: { url: server.url } };
    const path = saveFlows(chainOf([agent(['server']), node, output({ said: '{{agent.response}}' })]));
    const env = { ...process.env, OPENAI_BASE_URL: model.baseURL, OPENAI_API_KEY: 'sk-test-0123456789' };
    const child = spawn(
      'script',
      ['-qec', `"${process.execPath}" "${script}" run "${path}" --model test-model`, '/dev/null'],
      { env },
    );
    onTestFinished(async () => {
      child.kill();
      server.close();
      await model.close();
    });
    let screen = '';
    child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
    const ended = once(child, 'close');
    for (const [prompt, typed] of [
      ['Answer it? [y/N] ', 'y'],
      // As many lines as a long form takes.
      ['seats (Seats; number): ', `${'many\n'.repeat(11)}4`],
    ]) {
      await vi.waitFor(() => expect(screen).toContain(prompt), 20_000);
      child.stdin.write(`${typed}\n`);
    }
    expect((await ended)[0]).toBe(0);
    expect(screen).not.toContain('MaxListenersExceededWarning');
    expect(screen).toContain('{"action":"accept","content":{"seats":4}}');
  },
);
