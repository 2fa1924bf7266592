import { describe, expect, test } from 'vitest';
import { agent, chainOf, code, codeTool, flowOf, input, output, prompt, tool } from '../../support/flows.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel, together } from '../../support/scripted-model.ts';

const add = codeTool('add', 'return inputs.a + inputs.b', { a: 'number', b: 'number' });
const toldOf = (model) =>
  model.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);

describe('tools', () => {
  test('results go back in call order, and the output counts iterations and usage', async () => {
    const slow = codeTool('slow', 'await new Promise((done) => setTimeout(done, 30)); return "late"');
    const model = scriptedModel([together(calls('slow'), calls('add', { a: '1', b: 2 })), says('Three')]);
    const result = await run(chainOf([agent(['add', 'slow']), add, slow, output({ sum: '{{add}}' })]), { model });
    expect(toldOf(model)).toEqual(['late', '3']);
    expect(result.nodes.agent.output).toMatchObject({
      response: 'Three',
      iterations: 2,
      stopReason: 'answered',
      usage: { total_tokens: 30 },
    });
    expect(result.nodes.agent.output.toolCalls[1]).toEqual({ name: 'add', arguments: { a: '1', b: 2 }, result: '3' });
    expect(result.output.sum).toBe(3);
  });

  test('a fixed input is hidden from the model and cannot be overridden', async () => {
    const greet = prompt('greet', '{{inputs.word}} {{inputs.who}} {{inputs.mark | !}}', {
      tool: tool('greet'),
      inputs: { who: '{{in.who}}' },
    });
    const model = scriptedModel([calls('greet', { word: 'Hi', who: 'C999' }), says('Done')]);
    await run(chainOf([input({ name: 'who', default: 'C1' }), agent(['greet']), greet]), { model });
    expect(model.requests[0].tools[0].parameters).toEqual({
      type: 'object',
      properties: { word: {}, mark: {} },
      required: ['word'],
    });
    expect(toldOf(model)).toEqual(['{"text":"Hi C1 !"}']);
  });

  test('a description may read fixed inputs, the caller and what is upstream', async () => {
    const described = {
      ...add,
      inputs: { unit: 'kg' },
      tool: { ...add.tool, description: '{{inputs.unit}} {{caller.prompt}} {{p.text}}' },
    };
    const model = scriptedModel([says('Done')]);
    await run(chainOf([prompt('p'), agent(['add']), described]), { model });
    expect(model.requests[0].tools[0].description).toBe('kg Go p');
  });

  test.each([
    ['an unknown tool', calls('nope'), 'no tool named "nope". The tools are: add'],
    ['unparsable arguments', calls('add', '{"a":'), 'not a valid JSON object'],
    ['a list for arguments', calls('add', '[1]'), 'not a valid JSON object'],
    ['a wrong type', calls('add', { a: 'about 3', b: 1 }), 'a must be a number, but is "about 3".'],
    ['a missing argument', calls('add', { a: 1 }), 'b is missing.'],
    ['a cut call', calls('add', { a: 1, b: 2 }, { finish: 'length' }), 'cut off'],
  ])('%s never runs, and the model is told', async (_name, reply, told) => {
    const model = scriptedModel([reply, says('Sorry')]);
    const result = await run(chainOf([agent(['add']), { ...add, onError: 'stopWorkflow' }]), { model });
    expect([result.status, result.nodes.add.status]).toEqual(['succeeded', 'skipped']);
    expect(toldOf(model)[0]).toContain(told);
  });

  test.each([
    [undefined, 'succeeded', /^Error: .*kaput/],
    ['continueRegularOutput', 'succeeded', /^Error: the call failed\.$/],
    ['stopWorkflow', 'failed', /"t" failed: .*kaput/],
  ])('a failing tool under %s', async (onError, status, told) => {
    const model = scriptedModel([calls('t'), says('Sorry')]);
    const failing = codeTool('t', 'console.log(1); throw new Error("kaput")', {}, { onError, retry: { times: 2 } });
    const result = await run(chainOf([agent(['t']), failing]), { model });
    expect(result.status).toBe(status);
    expect(result.error?.message ?? toldOf(model)[0]).toMatch(told);
    expect(result.eventsOf('log')).toHaveLength(1);
  });

  test('a long result is cut for the model and whole in the trace', async () => {
    const model = scriptedModel([calls('t'), says('Done')]);
    const result = await run(chainOf([agent(['t'], { toolResultChars: 5 }), codeTool('t', 'return "😀".repeat(9)')]), {
      model,
    });
    expect(toldOf(model)).toEqual(['😀😀\n[Truncated: this is the first 4 of 18 characters.]']);
    expect(result.callsTo('t')[0].output).toHaveLength(18);
  });

  test('an integer too large for a double arrives unrounded', async () => {
    const model = scriptedModel([calls('t', '{"id":7615917337495251231}'), says('Done')]);
    await run(chainOf([agent(['t']), codeTool('t', 'return inputs.id', { id: 'integer' })]), { model });
    expect(toldOf(model)).toEqual(['7615917337495251231']);
  });

  test('a step that is also a tool keeps its step output, however late that comes', async () => {
    const both = code(
      't',
      'if (inputs.q === "step") await new Promise((done) => setTimeout(done, 80)); return inputs.q',
      {
        inputs: { q: 'step' },
        tool: tool('t', { q: 'string' }),
      },
    );
    const model = scriptedModel([calls('t', { q: 'call' }), says('Done')]);
    const result = await run(
      flowOf([input(), both, agent(['t']), output({ q: '{{t}}' })], ['in > t', 'in > agent > out']),
      { model },
    );
    expect([toldOf(model), result.output]).toEqual([['call'], { q: 'step' }]);
  });

  test('a sub-agent gives only its response, and its usage rolls up', async () => {
    const model = scriptedModel([calls('ask', { prompt: 'Inner?' }), says('Inner.'), says('Outer.')]);
    const result = await run(chainOf([agent(['sub']), { id: 'sub', kind: 'agent', tool: tool('ask') }]), { model });
    expect(model.requests[1].messages).toEqual([{ role: 'user', content: 'Inner?' }]);
    expect([toldOf(model), result.nodes.agent.output.usage.total_tokens]).toEqual([['Inner.'], 45]);
  });

  test('an agent that retries repeats only the failed request', async () => {
    const model = scriptedModel([calls('add', { a: 1, b: 2 }), new Error('down'), says('Three')]);
    const result = await run(chainOf([agent(['add'], {}, { retry: { times: 1 } }), add]), { model });
    expect([result.nodes.agent.output.iterations, result.callsTo('add').length]).toEqual([2, 1]);
  });
});

describe('approval', () => {
  const pay = { ...add, onError: 'stopWorkflow', inputs: { who: 'me' }, tool: { ...add.tool, approval: true } };
  const flow = chainOf([agent(['add']), pay]);
  const script = [calls('add', { a: 1, b: 2 }), says('Done')];

  test('a decline goes back to the model, and the tool does not run', async () => {
    const model = scriptedModel(script);
    const result = await run(flow, { model });
    expect([result.status, result.nodes.add.status]).toEqual(['succeeded', 'skipped']);
    expect(toldOf(model)).toEqual(['The user declined "add", so it did not run.']);
  });

  test('edited arguments are the ones that run, and still cannot reach a fixed input', async () => {
    const approve = () => ({ approved: true, arguments: { a: 5, b: 5, who: 'you' } });
    const result = await run(flow, { model: scriptedModel(script), approve });
    expect(result.callsTo('add')[0]).toMatchObject({ inputs: { a: 5, b: 5, who: 'me' }, output: 10 });
  });
});

describe('runaways', () => {
  const failing = codeTool('t', 'throw new Error("no")', { n: 'number' });
  const outcome = async (config, script, node = failing) => {
    const model = scriptedModel(script);
    const result = await run(chainOf([agent(['t'], config), node]), { model });
    return {
      ...result.nodes.agent.output,
      requests: model.requests,
      ran: result.callsTo('t').length,
      error: result.error,
    };
  };

  test('a model that never stops calling a failing tool gets exactly maxIterations requests', async () => {
    const { requests, ...result } = await outcome({ maxIterations: 5 }, (_request, n) => calls('t', { n }));
    expect(requests.map(({ system }) => /answer now/.test(system))).toEqual([false, false, false, false, true]);
    expect(result).toMatchObject({
      ran: 4,
      stopReason: 'max_iterations',
      response: expect.stringContaining('limit of 5'),
    });
  });

  test('an answer to the last request counts', async () => {
    expect(await outcome({ maxIterations: 2 }, [calls('t', { n: 1 }), says('Fine')])).toMatchObject({
      stopReason: 'answered',
    });
  });

  test('a third identical round after two identical results is not run', async () => {
    const script = (_request, n) => calls('t', n % 2 ? '{"n":1}' : '{ "n": 1 }');
    expect(await outcome({}, script)).toMatchObject({ stopReason: 'repeated_calls', iterations: 3, ran: 2 });
  });

  test('the same call is no repeat while its result changes', async () => {
    const poll = codeTool('t', 'return crypto.randomUUID()');
    expect(await outcome({ maxIterations: 6 }, () => calls('t'), poll)).toMatchObject({ stopReason: 'max_iterations' });
  });

  test('the token budget holds, by estimate where no usage is reported', async () => {
    expect(await outcome({ tokenBudget: 40 }, (_request, n) => calls('t', { n }))).toMatchObject({
      stopReason: 'token_budget',
      iterations: 3,
    });
    const silent = await outcome({ tokenBudget: 200 }, (_request, n) => calls('t', { n }, { usage: null }));
    expect(silent).toMatchObject({ stopReason: 'token_budget', usage: null });
  });

  test('a cut answer fails, unless the user set the limit', async () => {
    const cut = [says('Half', { finish: 'length' })];
    expect((await outcome({}, cut)).error.message).toContain('cut off');
    expect(await outcome({ maxTokens: 5 }, cut)).toMatchObject({ response: 'Half', stopReason: 'max_tokens' });
  });

  test('a stopped agent that owes structured output fails', async () => {
    const { error } = await outcome({ maxIterations: 1, outputSchema: { type: 'object' } }, [calls('t', { n: 1 })]);
    expect(error.message).toContain('was stopped');
  });
});

describe('structured output', () => {
  const outputSchema = [{ name: 'code', type: 'text', required: true }];
  const ask = async (...texts) => {
    const model = scriptedModel(texts.map((text) => says(text)));
    const result = await run(flowOf([{ id: 'llm', kind: 'llm', inputs: { prompt: 'Go' }, config: { outputSchema } }]), {
      model,
    });
    return { data: result.nodes.llm.output.data, error: result.error, requests: model.requests };
  };
  const data = { code: '```js\nlet a = {}\n```' };

  test.each([
    JSON.stringify(data),
    `Here [it] is:\n\`\`\`json\n${JSON.stringify(data)}\n\`\`\`\nEnjoy {it}.`,
    `Sure: ${JSON.stringify(data)}`,
  ])('a fence inside a JSON string survives in %j', async (text) => {
    expect((await ask(text)).data).toEqual(data);
  });

  test('a wrong answer is sent back twice, then fails', async () => {
    const repaired = await ask('no', '{}', '{"code":"x"}');
    expect(repaired.data).toEqual({ code: 'x' });
    expect(repaired.requests[2].messages.at(-1).content).toContain('code is missing.');
    const hopeless = await ask('{}', '{}', '{}', '{"code":"x"}');
    expect([hopeless.requests.length, hopeless.error!.code]).toEqual([3, 'agent.notStructured']);
  });
});
