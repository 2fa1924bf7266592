import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { saveFile, saveFlows, scratch, startCommand, tabloom } from '../support/command.ts';
import { agent, chainOf, code, codeTool, flowOf, input, output, prompt, subflowOf, tool } from '../support/flows.ts';
import { calls, says, stall, startModelServer, status, type Script } from '../support/model-server.ts';

const key = 'sk-test-0123456789';

async function model(script: Script) {
  const server = await startModelServer(script, { apiKey: key });
  onTestFinished(() => server.close());
  return { ...server, env: { OPENAI_BASE_URL: server.baseURL, OPENAI_API_KEY: key } };
}

const doubler = saveFlows(
  chainOf([
    input({ name: 'n', type: 'number', required: true }),
    code('double', 'console.log("working"); return inputs.n * 2', { inputs: { n: '{{in.n}}' } }),
    output({ result: '{{double}}' }),
  ]),
);

const chat = (systemPrompt = 'Help.') =>
  saveFlows(
    chainOf([
      { id: 'chat', kind: 'chat-trigger' },
      agent(['roll'], { systemPrompt, model: 'own' }, { inputs: { prompt: '{{chat.message}}' } }),
      codeTool('roll', 'return Math.random()'),
      { id: 'answer', kind: 'answer', inputs: { text: '{{agent.response}}' } },
    ]),
  );
const twoTurns = ['--message', 'One', '--message', 'Two'];

describe('results', () => {
  test('go to standard output, and progress to standard error', async () => {
    const run = await tabloom(['run', doubler, '--input', 'n=21']);
    expect([run.code, JSON.parse(run.stdout)]).toEqual([0, { result: 42 }]);
    expect(run.stderr).toMatch(/double: working\n✓ double/);
  });

  test('a template runs on the demo model and the packaged samples', async () => {
    const run = await tabloom(['run', 'public/templates/currency.tabloom.json', '--demo']);
    expect([run.code, run.stdout, run.stderr]).toEqual([
      0,
      expect.stringContaining('3164.625'),
      expect.stringContaining('demo model'),
    ]);
  });

  test('a failed run exits 1 and prints no result', async () => {
    const run = await tabloom(['run', doubler, '--input', 'n=about 3']);
    expect([run.code, run.stdout, run.stderr]).toEqual([1, '', expect.stringContaining('"about 3"')]);
  });

  test('--json tells how every node ended', async () => {
    const flow = flowOf(
      [
        input(),
        code('handled', 'throw new Error("Soft")', { onError: 'continueRegularOutput' }),
        code('fatal', 'throw new Error("Hard")'),
        prompt('after'),
        codeTool('unused', ''),
      ],
      ['in > handled > fatal > after'],
    );
    const run = await tabloom(['run', saveFlows(flow), '--json']);
    expect(run.code).toBe(1);
    expect(run.lines()).toEqual([
      {
        status: 'failed',
        output: {},
        error: { message: expect.stringContaining('Hard'), nodeId: 'fatal' },
        usage: null,
        durationMs: expect.any(Number),
        nodes: {
          in: { status: 'succeeded', output: {} },
          handled: { status: 'failed', output: { error: { message: expect.stringContaining('Soft') } } },
          fatal: expect.objectContaining({ status: 'failed' }),
          after: { status: 'cancelled', output: null },
          unused: { status: 'skipped', output: null },
        },
      },
    ]);
  });

  test('a subflow that is not waited for finishes before the exit', async () => {
    const slow = subflowOf(
      'slow',
      [],
      [code('nap', 'await new Promise((wake) => setTimeout(wake, 300)); console.log("awake")')],
      {},
    );
    const main = chainOf([{ id: 'call', kind: 'subflow', config: { subflowId: 'slow', wait: false } }]);
    expect(await tabloom(['run', saveFlows(main, slow)])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('awake'),
    });
  });

  test('no timer, worker or connection keeps the process alive', async () => {
    const server = await model([stall()]);
    const flow = flowOf([
      agent([], { model: 'own' }),
      code('spin', 'for (;;);', { config: { code: 'for (;;);', timeoutMs: 600_000 } }),
      code('again', 'throw 1', { retry: { times: 1, delayMs: 600_000 } }),
      code('fail', 'await new Promise((wake) => setTimeout(wake, 200)); throw 1'),
    ]);
    // A process that lingered would be killed, and have no exit code.
    expect((await tabloom(['run', saveFlows(flow)], server.env)).code).toBe(1);
  });
});

describe('turns', () => {
  test('are one conversation, on the model that --model names', async () => {
    const server = await model([says('First.'), says('Second.')]);
    const run = await tabloom(['run', chat(), ...twoTurns, '--model', 'other'], server.env);
    expect([run.code, run.stdout]).toEqual([0, 'First.\nSecond.\n']);
    const { body } = server.requests[1];
    expect([body.model, ...body.messages.map(({ content }: any) => content)]).toEqual([
      'other',
      'Help.',
      'One',
      'First.',
      'Two',
    ]);
  });

  test('end at a failed one', async () => {
    const server = await model([says('First.'), status(400, 'No.')]);
    const run = await tabloom(['run', chat(), ...twoTurns, '--message', 'Three', '--json'], server.env);
    expect([run.code, ...run.lines().map((line) => line.status)]).toEqual([1, 'succeeded', 'failed']);
    expect(run.lines()[0]).toMatchObject({ error: null, usage: { total_tokens: 15 } });
  });

  test('Ctrl+C exits 130, and still prints the run and writes its recording', async () => {
    const server = await model([says('First.'), stall()]);
    const recording = scratch();
    const command = startCommand(['run', chat(), ...twoTurns, '--json', '--record', recording], server.env);
    await vi.waitUntil(() => server.requests.length === 2, 20_000);
    command.child.kill('SIGINT');
    const run = await command.ended;
    expect(run.code).toBe(130);
    expect(run.lines()).toMatchObject([
      { status: 'succeeded' },
      { status: 'cancelled', nodes: { agent: { status: 'cancelled' } } },
    ]);
    expect(JSON.parse(readFileSync(recording, 'utf8')).runs).toHaveLength(2);
  });

  test('without a model, the run fails and says how to connect one', async () => {
    expect(await tabloom(['run', chat(), '--message', 'Hi'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('OPENAI_BASE_URL'),
    });
  });
});

test('a call that needs approval is declined unless --approve names it', async () => {
  const server = await model(({ body }) =>
    body.messages.length === 1 ? calls('pay') : says(body.messages.at(-1).content),
  );
  const pay = code('p', 'return "Paid."', { tool: tool('pay', {}, { approval: true }) });
  const file = saveFlows(chainOf([agent(['p'], { model: 'own' }), pay, output({ text: '{{agent.response}}' })]));
  expect((await tabloom(['run', file], server.env)).stdout).toContain('declined');
  expect((await tabloom(['run', file, '--approve', 'pay'], server.env)).stdout).toBe('Paid.\n');
});

test('a credential goes only to its origins, and into no output or recording', async () => {
  const server = await startModelServer(({ headers }) => status(200, { echo: headers.authorization }));
  onTestFinished(() => server.close());
  const config = { url: `${server.baseURL}/responses`, credential: { name: 'shop-api', type: 'bearer' } };
  const file = saveFlows(chainOf([{ id: 'get', kind: 'http', config }, output({ body: '{{get.body}}' })]));
  const env = (origin: string) => ({
    TABLOOM_CREDENTIAL_SHOP_API: 'hunter2-hunter2',
    TABLOOM_CREDENTIAL_SHOP_API_ORIGIN: origin,
  });

  expect((await tabloom(['run', file], env('https://shop.test'))).code).toBe(1);
  expect(server.requests).toEqual([]);
  const recording = scratch();
  const run = await tabloom(['run', file, '--json', '--record', recording], env(new URL(server.baseURL).origin));
  expect([run.code, server.requests[0].headers.authorization]).toEqual([0, 'Bearer hunter2-hunter2']);
  expect(run.stdout + run.stderr + readFileSync(recording, 'utf8')).not.toContain('hunter2');
});

test('a recorded conversation replays with no model, until a request differs', async () => {
  const server = await model([calls('roll'), ({ body }) => says(body.messages.at(-1).content), says('Second.')]);
  const recording = scratch();
  const turns = [...twoTurns.slice(0, 3), `My key is ${key}`];
  const live = await tabloom(['run', chat(), ...turns, '--model', 'other', '--record', recording], server.env);
  expect(live.stdout).toMatch(/^0\.\d+\nSecond\.\n$/);
  expect(readFileSync(recording, 'utf8')).not.toContain(key);

  const replay = (file: string, more: string[] = [], env = {}) =>
    tabloom(['run', file, '--replay', recording, ...more], env);
  expect(await replay(chat())).toMatchObject({ code: 0, stdout: live.stdout });
  expect(await replay(chat(), turns, server.env)).toMatchObject({ code: 0, stdout: live.stdout });
  const failure = (text: string) => ({ code: 1, stdout: '', stderr: expect.stringContaining(text) });
  expect(await replay(chat('Hinder.'))).toMatchObject(failure('in system: it was "Help.", and is now "Hinder."'));
  expect(await replay(chat(), ['--message', 'Uno'])).toMatchObject(failure('it was "One", and is now "Uno"'));
  expect(server.requests).toHaveLength(3);
});

describe('exit 2', () => {
  const broken = saveFlows(chainOf([prompt('a', '{{nowhere}}')]));
  test.each([
    ['an unknown command', ['fly'], 'no command "fly"'],
    ['an unknown flag', ['run', doubler, '--fast'], '--fast'],
    ['a flag of another command', ['check', doubler, '--live'], '--live does not go with "check"'],
    ['no file', ['run'], 'takes one file'],
    ['a missing file', ['run', scratch()], 'no such file'],
    ['an empty file', ['check', saveFile('')], 'empty'],
    ['a truncated file', ['check', saveFile('{"format": "tabloom", "flows": [')], 'line 1'],
    ['a newer file', ['check', saveFile('{"format": "tabloom", "version": 99, "flows": []}')], 'newer'],
    ['a problem, on check', ['check', broken], 'nowhere'],
    ['a problem, on run', ['run', broken, '--json'], 'nowhere'],
    ['an unknown input', ['run', doubler, '--input', 'm=1'], 'no input named "m"'],
    ['an input without a value', ['run', doubler, '--input', 'n'], 'NAME=VALUE'],
    ['a chat without a message', ['run', chat()], '--message'],
    ['recording while replaying', ['run', doubler, '--record', scratch(), '--replay', scratch()], 'do not go together'],
    ['recording over another file', ['run', doubler, '--record', saveFile('id,total')], 'not a recording'],
    ['an input given twice', ['run', doubler, '--input', 'n=1', '--input', 'n=2'], '"n" twice'],
    ['recording over the flow', ['run', doubler, '--record', doubler], 'would overwrite'],
    ['replaying something else', ['run', doubler, '--replay', doubler], 'not a whole recording'],
    [
      'a damaged recording',
      ['run', doubler, '--replay', saveFile('{"format": "tabloom-recording", "version": 1}')],
      'damaged',
    ],
    ['a bad port', ['--port', 'http'], '--port needs a number'],
  ])('for %s', async (_case, args, message) => {
    expect(await tabloom(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  });
});

test('check runs nothing', async () => {
  expect(await tabloom(['check', doubler])).toMatchObject({ code: 0, stdout: `${doubler}: no problems\n`, stderr: '' });
});

test('with no command, it serves the page on loopback and prints its URL', async () => {
  const { child, seen } = startCommand(['--port', '0']);
  onTestFinished(() => void child.kill());
  const [url] = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+\//.exec(seen.stdout), 20_000);
  expect(await (await fetch(url)).text()).toContain('<title>Tabloom');
});
