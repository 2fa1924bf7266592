import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { convertPatchCat } from '../../../src/adapters/patchcat/convert.ts';
import { isPatchCat } from '../../../src/adapters/patchcat/convert.ts';
import { run } from '../../support/run.ts';
import { calls, says, scriptedModel } from '../../support/scripted-model.ts';
import { json, serve } from '../http/loopback.ts';
import { node, notesOf, patchCat } from './files.ts';

async function outputOf(file: object, options = {}) {
  const result = await run(file, options);
  expect(result.error).toBeNull();
  return result.output;
}

const code = (id: string, script: string, inputs = {}) => node(id, 'code', inputs, { script });
const say = (id: string, template: string) => node(id, 'prompt', { template });
const out = (inputs: object, id = 'out') => node(id, 'output', inputs);
const rule = (variable, operator, value, targetHandle = 'yes') => ({ variable, operator, value, targetHandle });
const never = node('if', 'condition', {}, { conditions: [rule('', 'equals', 'never')] });

test("other products' files are not mistaken for PatchCat's", () => {
  expect(isPatchCat(patchCat([say('a', '')]))).toBe(true);
  const n8n = { nodes: [{ type: 'n8n-nodes-base.code', parameters: {} }], connections: {} };
  const dify = { nodes: [{ id: '1', type: 'custom', data: { type: 'llm' } }], edges: [] };
  const flow = { id: 'a', nodes: [{ id: 'a', kind: 'llm' }], edges: [] };
  expect([n8n, dify, flow, { format: 'tabloom', flows: [flow] }, null, []].filter(isPatchCat)).toEqual([]);
});

test('a note names a node as the new flow does, where two had one label', () => {
  const asker = (id: string) => ({
    id,
    type: 'llm',
    data: { label: 'Ask', inputs: { prompt: 'Hi' }, config: { model: 'm' } },
  });
  const { notes } = convertPatchCat(patchCat([asker('a'), asker('b')]));
  expect(notes.map(({ values }) => values.node)).toEqual(['Ask', 'Ask 2']);
});

test('a broken graph is refused by name', () => {
  const [a, b] = [say('a', ''), say('b', '')];
  expect(() => convertPatchCat(patchCat([a, b], 'a>b b>a'))).toThrow(/cycle: . → . → ./);
  expect(() => convertPatchCat(patchCat([a], 'a>gone'))).toThrow('"gone"');
  expect(() => convertPatchCat(patchCat([a, a]))).toThrow('the id "a"');
});

describe('references', () => {
  test.each([
    [' {{ c.result.list }} ', [1, { a: 2 }]],
    ['<{{c.result.list}}|{{c.result.list[1].a}}>', '<[1,{"a":2}]|2>'],
    ['{{c.result.missing}}', ''],
    ['{{c.nothing}}', ''],
    ['{{c.result.missing | 5}}', 5],
    [`a {{c.result.missing | 'no "x"'}}`, 'a no "x"'],
    ['{{c.result.blank | x}}', ''],
    ['{{c.result.constructor}}', ''],
    ['{{name}} {{gone.x}} {{gone.x | y}} {{', '{{name}} {{gone.x}} y {{'],
    ['{"n":{{inputs.n}}}', '{"n":3}'],
    ['C:\\{{inputs.n}} {{{inputs.n}}} \\{{a}} {{{{inputs.n}}', 'C:\\3 {3} \\{{a}} {{3'],
    ["$('c').list", "$('c').list"],
    ['{{inputs.output}}', { n: 3 }],
    ['{{global_input.tone}} {{global_input.n}} {{global_input.unset}}.', 'dry 3 .'],
    ['{{skipped.promptText}} {{skipped.promptText | none}}', '{{skipped.promptText}} none'],
    ['{{maybe.result.missing}}|{{maybe.result.a}}', '|1'],
    ['{{if.activeBranch}} {{if.output}}', 'else {"activeBranch":"else"}'],
  ])('%s', async (value, expected) => {
    const nodes = [
      node('inputs', 'input', { n: 3 }),
      code('c', "({ list: [1, { a: 2 }], blank: '' })"),
      never,
      say('skipped', 's'),
      code('maybe', '({ a: 1 })'),
      say('p', ''),
      out({ value }),
    ];
    const file = patchCat(nodes, 'inputs>c if:yes>skipped if:else>maybe c>p p>out', { tone: 'dry' });
    expect((await outputOf(file)).value).toEqual(expected);
  });
});

test('every node runs, connected or not, and sees the run inputs', async () => {
  const nodes = [
    node('in', 'input', { a: 'default', b: 1 }),
    code('stray', 'return [inputs.a, inputs.b, inputs.g, inputs.own]', { own: 0 }),
  ];
  const file = patchCat(nodes, '', { a: 'global', g: true, own: 9 });
  expect((await run(file)).nodes.stray.output).toEqual(['global', 1, true, 0]);
  expect((await run(file, { inputs: { a: 'given', g: false } })).nodes.stray.output).toEqual(['given', 1, false, 0]);
});

test.each([
  ['', { a: 2 }],
  ['inputs.a * 2;', 4],
  ['[1, 2]\n  .map((n) => n * inputs.a) // doubled', [2, 4]],
  ['console.log(1); console.log(2)', null],
  ['console.log(1)', null],
  ['inputs.a++; inputs.a++ // twice', null],
  ['try { leak = 1; } catch { return await "strict"; }', 'strict'],
])('the script %j', async (script, result) => {
  expect(await outputOf(patchCat([code('c', script, { a: 2 }), out({ result: '{{c.result}}' })], 'c>out'))).toEqual({
    result,
  });
});

test('what a script logs can be read', async () => {
  const nodes = [code('c', 'console.log("a", 1); return 2'), out({ text: '{{c.stdout}} {{c.result}}' })];
  expect(await outputOf(patchCat(nodes, 'c>out'))).toEqual({ text: 'a 1 2' });
});

describe('conditions', () => {
  const branchOf = async (config: object, x: unknown = 1) => {
    const nodes = [
      code('c', 'return inputs.x', { x }),
      node('if', 'condition', { x: '{{c.result}}' }, { defaultBranch: 'no', ...config }),
    ];
    return (await outputOf(patchCat([...nodes, out({ branch: '{{if.activeBranch}}' })], 'c>if if>out'))).branch;
  };

  test.each([
    [' Yes ', 'equals', 'yES', 'yes'],
    [1, 'equals', '1.0', 'no'],
    [null, 'equals', '', 'yes'],
    [true, 'not_equals', 'TRUE', 'no'],
    [['Apple'], 'contains', 'app', 'yes'],
    ['12 kg', 'greater_than', '9', 'yes'],
    ['heavy', 'less_than', '9', 'no'],
    [null, 'is_empty', '', 'yes'],
    [0, 'is_not_empty', '', 'yes'],
    ['ORD-1', 'regex_match', '^ord-\\d+$', 'yes'],
    ['(', 'regex_match', '(', 'no'],
    ['aaa', 'regex_match', '(a+)+$', 'no'],
  ])('%j %s %j is %s', async (x, operator, value, branch) => {
    for (const variable of ['{{c.result}}', 'x', '']) {
      expect(await branchOf({ conditions: [rule(variable, operator, value)] }, x)).toBe(branch);
    }
  });

  test.each([
    ['inputs.x > 0 && context.c.result === 1', 'if_true'],
    ['inputs.missing.deeper', 'no'],
    ['not (valid', 'no'],
    ['', 'no'],
  ])('the expression %j', async (expression, branch) => {
    expect(await branchOf({ mode: 'expression', expression })).toBe(branch);
  });

  test('a handle may be called error, and the early shape takes the default', async () => {
    expect(await branchOf({ conditions: [rule('x', 'equals', '1', 'error')] })).toBe('error');
    expect(await branchOf({ cases: [{ id: 'a', conditions: [rule('c.result', 'equals', '1')] }] })).toBe('no');
  });
});

test.each([
  ['first_available', 'text'],
  ['merge_all', { p: 'text', c: 7, in: { a: 1 } }],
  ['wait_all', { skipped: null, p: { promptText: 'text' }, c: 7, in: { a: 1 } }],
])('an aggregator in mode %s', async (mode, value) => {
  const nodes = [
    node('in', 'input', { a: 1 }),
    never,
    say('skipped', 's'),
    say('p', 'text'),
    code('c', '7'),
    node('all', 'aggregator', {}, { mode, outputKey: 'key' }),
    out({ value: '{{all.key}}' }),
  ];
  expect(await outputOf(patchCat(nodes, 'if:yes>skipped skipped>all p>all c>all in>all all>out'))).toEqual({ value });
});

test('outputs share a name only when they cannot both run', async () => {
  const nodes = [never, out({ r: 1 }, 'a'), out({ r: 2 }, 'b'), out({ r: 3 }, 'c')];
  expect(await outputOf(patchCat(nodes, 'if:yes>a if:else>b if:else>c'))).toEqual({ r: 2, c_r: 3 });
});

test('an LLM keeps its settings, its fields and its usage', async () => {
  const fields = { score: { type: 'number', max: 5 }, why: { type: 'string', required: false } };
  const llm = node('llm', 'llm', { a: 1 }, { model: 'm', systemPrompt: 'Be {{x.y}}', zodSchemaConfig: { fields } });
  const nodes = [llm, out({ score: '{{llm.score}}', parsed: '{{llm.parsed}}', usage: '{{llm.usage}}' })];
  const model = scriptedModel([says('{"score":9}'), says('{"score":4}')]);
  expect(await outputOf(patchCat(nodes, 'llm>out'), { model })).toEqual({
    score: 4,
    parsed: { score: 4 },
    usage: { prompt: 20, completion: 10, total: 30 },
  });
  expect(model.requests[0]).toMatchObject({
    model: 'm',
    temperature: 0.7,
    system: expect.stringContaining('Be {{x.y}}'),
  });
  expect(model.requests[0].messages[0].content).toBe('{"a":1}');
});

test('a chat message fills the parameter that PatchCat would fill', async () => {
  const file = patchCat([node('in', 'input', { category: 'a', query: 'b' })]);
  expect((await run(file, { message: 'Hi' })).nodes.in.output).toEqual({ category: 'a', query: 'Hi' });
});

test('a prompt that is missing does not fail the run', async () => {
  const model = scriptedModel([says('Hi')]);
  await outputOf(patchCat([node('llm', 'llm', { prompt: '{{global_input.text}}' })]), { model });
  expect(model.requests[0].messages[0].content).toBe('(empty)');
});

describe('HTTP', () => {
  test('empty values are dropped, the body is JSON, and an error status does not fail', async () => {
    const { origin, requests } = await serve((_seen, response) => json(response, { a: 1 }, 503));
    const config = {
      method: 'POST',
      url: 'https://unused.test',
      queryParams: { q: '{{in.q}}', none: '{{in.none}}', blank: '' },
      headers: [{ key: 'X-A', value: '{{in.q}}' }],
    };
    const nodes = [
      node('in', 'input', { q: 'a&b', base: origin }),
      node('h', 'http', { url: '{{in.base}}/x', body: { q: '{{in.q}}' } }, config),
      out({ status: '{{h.status}}', a: '{{h.data.a}}', text: '{{h.response}}' }),
    ];
    expect(await outputOf(patchCat(nodes, 'in>h h>out'))).toEqual({ status: 503, a: 1, text: '{"a":1}' });
    expect(requests).toMatchObject([
      { url: '/x?q=a%26b', body: '{"q":"a&b"}', headers: { 'x-a': 'a&b', 'content-type': 'application/json' } },
    ]);
  });

  test.each([
    [undefined, [503, 502, 200], 200],
    [undefined, [500, 500, 504], 504],
    [undefined, [429], 429],
    [[429], [429, 503], 503],
  ])('with retryOn %j, the statuses %j end in %i', async (retryOn, statuses, status) => {
    const { origin, requests } = await serve((_seen, response) => json(response, {}, statuses[requests.length - 1]));
    const http = node('h', 'http', {}, { url: origin, retryConfig: { maxRetries: 2, retryDelayMs: 1, retryOn } });
    expect(await outputOf(patchCat([http, out({ status: '{{h.status}}' })], 'h>out'))).toEqual({ status });
    expect(requests).toHaveLength(statuses.length);
  });

  test('a token leaves the flow and becomes a credential', async () => {
    const { origin, requests } = await serve();
    const file = patchCat([
      node('h', 'http', {}, { url: origin, authType: 'bearer', authConfig: { token: 's3cret' } }),
    ]);
    const { file: converted, secrets } = convertPatchCat(file);
    expect(JSON.stringify(converted)).not.toContain('s3cret');
    const [{ credential, value }] = secrets;
    await outputOf(file, { credentials: { [credential.name]: { value, origins: [secrets[0].origin] } } });
    expect(requests[0].headers.authorization).toBe('Bearer s3cret');
  });

  test('every secret of a request is sent, and an id under the name "key" is no secret', async () => {
    const { origin, requests } = await serve();
    const headers = { 'Circle-Token': 'second-s3cret' };
    const queryParams = { key: 'customer_id', consumer_secret: 'third&s3cret', page: '{{global_input.page}}' };
    const login = { authType: 'basic', authConfig: { username: 'admin', password: 's3cret' } };
    const file = patchCat([node('h', 'http', {}, { url: origin, headers, queryParams, ...login })]);
    const { file: converted, secrets } = convertPatchCat(file);
    expect(converted).toMatchObject({ version: 2 });
    expect(JSON.stringify(converted)).not.toContain('s3cret');
    expect(secrets.map(({ value }) => value).sort()).toEqual(['admin:s3cret', 'second-s3cret', 'third&s3cret']);
    await outputOf(file);
    expect(requests[0].headers).toMatchObject({
      authorization: `Basic ${btoa('admin:s3cret')}`,
      'circle-token': 'second-s3cret',
    });
    expect(requests[0].url).toContain('?key=customer_id&consumer_secret=third%26s3cret');
  });
});

test.each(['credentials', 'row'])('a node with the reserved id %s can still be read', async (id) => {
  const file = patchCat([code(id, '7'), out({ got: `{{${id}.result}}` })], `${id}>out`);
  expect(await outputOf(file)).toEqual({ got: 7 });
});

test('an agent calls all three types of tool', async () => {
  const { origin, requests } = await serve((_seen, response) => response.writeHead(500).end('down'));
  const schema = { type: 'object', properties: { n: { type: 'number' } } };
  const tools = [
    { name: 'double', type: 'builtin_code', implementation: 'inputs.n * 2' },
    { name: 'post it', type: 'builtin_http', implementation: origin, schema },
    { name: 'greet', type: 'canvas_node', implementation: 'p', schema },
    { name: 'own', type: 'canvas_node', implementation: 'c', schema },
    { name: 'nested', type: 'canvas_node', implementation: 'sub', schema },
    { name: 'idle', type: 'custom_schema' },
  ];
  const nodes = [
    node('agent', 'agent', { query: 'Go' }, { tools }),
    say('p', 'Hi {{global_input.n}}'),
    code('c', 'inputs.n', { n: 'was {{global_input.n}}' }),
    node('sub', 'sub_workflow', {}, { targetWorkflowId: 'p' }),
  ];
  const model = scriptedModel([
    calls('double', { n: 2 }),
    calls('post_it', { n: 3 }),
    calls('greet', { n: 4 }),
    calls('own', { n_value: 5 }),
    calls('nested', { n: 6 }),
    says('Done'),
  ]);
  const result = await run(patchCat(nodes), { model });
  const results = model.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);
  expect(results).toEqual([
    '4',
    expect.stringContaining('down'),
    expect.stringContaining('Hi 4'),
    'was 5',
    expect.stringContaining('Hi 6'),
  ]);
  expect(requests).toMatchObject([{ method: 'POST', body: '{"n":3}' }]);
  expect(result.nodes.p).toMatchObject({ status: 'succeeded', output: { text: 'Hi ' } });
});

describe('loops and sub-workflows', () => {
  test('a failed item does not fail the loop', async () => {
    const body = code(
      'body',
      'if (inputs.item === 2) throw new Error("two"); return { n: inputs.item * inputs.by, at: inputs.index }',
    );
    const loop = node(
      'loop',
      'loop',
      { rows: '[1,2,3]', by: 10 },
      { inputArrayVariable: 'rows', targetNodeId: 'body' },
    );
    const { nodes } = await run(patchCat([loop, body]));
    expect(nodes.loop.output).toMatchObject({
      results: [
        { index: 0, item: 1, status: 'success', output: { n: 10, at: 0 } },
        { status: 'error', error: expect.stringContaining('two') },
        { output: { n: 30, at: 2 } },
      ],
      successCount: 2,
      errorCount: 1,
    });
  });

  test('other text is one item', async () => {
    const nodes = [node('loop', 'loop', { list: 'a, b' }), out({ results: '{{loop.results}}' })];
    expect(await outputOf(patchCat(nodes, 'loop>out'))).toEqual({ results: [{ index: 0, item: 'a, b' }] });
  });

  test('a sub-workflow aimed at a node runs it with its own inputs', async () => {
    const sub = node('sub', 'sub_workflow', { a: 2 }, { targetWorkflowId: 'c', inputMapping: { b: 'a' } });
    const nodes = [
      sub,
      code('c', '({ sum: inputs.a + inputs.b })'),
      out({ sum: '{{sub.sum}}', id: '{{sub.delegatedNodeId}}' }),
    ];
    expect(await outputOf(patchCat(nodes, 'sub>out'))).toEqual({ sum: 4, id: 'c' });
  });

  test('a saved workflow is missing, which only a stub survives', async () => {
    const file = (allowStub) => patchCat([node('sub', 'sub_workflow', {}, { workflowId: 'saved', allowStub })]);
    expect([(await run(file(false))).status, (await run(file(true))).status]).toEqual(['failed', 'succeeded']);
  });
});

test('knowledge and memory give their PatchCat outputs', async () => {
  const nodes = [
    node('k', 'knowledge', {}, { knowledgeBaseId: 'b', query: 'q' }),
    node('m', 'memory'),
    out({ text: '<{{k.result}}{{m.history}}>{{m.meta.session_status}}' }),
  ];
  const { file } = convertPatchCat(patchCat(nodes, 'k>out m>out'));
  const bundled = { ...(file as object), knowledge: [{ id: 'b', name: 'B', files: [] }] };
  expect(await outputOf(bundled, { knowledge: async () => [] })).toEqual({
    text: '<>no_session',
  });
});

describe('in a chat', () => {
  const turns = ['1', '2', '3'].map((n) => ({ message: `q${n}`, answer: `a${n}`, memory: {} }));
  const chatting = (config, inputs, earlier = turns) =>
    outputOf(patchCat([node('in', 'input', { query: '' }), node('m', 'memory', {}, config), out(inputs)], 'm>out'), {
      message: 'q4',
      conversation: { id: 'c', turns: earlier },
    });

  test.each([
    [{ recentRounds: 2 }, 'User: q2\nAssistant: a2\nUser: q3\nAssistant: a3', 2, false],
    [{ maxTokens: 1 }, 'User: q3\nAssistant: a3', 1, true],
    [{ include: { recentWindow: false } }, '', 0, false],
    [
      { format: 'messages', recentRounds: 1 },
      [
        { role: 'user', content: 'q3' },
        { role: 'assistant', content: 'a3' },
      ],
      1,
      false,
    ],
  ])('memory with %j gives the recent rounds', async (config, history, rounds, truncated) => {
    expect(await chatting(config, { history: '{{m.history}}', meta: '{{m.meta}}' })).toMatchObject({
      history,
      meta: { session_status: 'active', rounds, truncated },
    });
  });

  test.each([
    [
      'the only parameter',
      [{ topic: 't' }],
      { a: '{{in0.topic}}', b: '{{global_input.query}}' },
      { a: 'hi', b: 'hi' },
      { a: 't', b: '' },
    ],
    [
      'a parameter of a later node',
      [{ lang: 'en' }, { question: 'q' }],
      { a: '{{in0.lang}} {{in1.question}}' },
      { a: 'en hi' },
      { a: 'en q' },
    ],
    [
      'no parameter',
      [{ lang: 'en', tone: 'dry' }],
      { a: '{{in0.lang}} {{global_input.user_query}}' },
      { a: 'en hi' },
      { a: 'en ' },
    ],
  ])('a message is a run input, and fills %s', async (_name, parameters, inputs, inChat, onCanvas) => {
    const file = patchCat([...parameters.map((each, index) => node(`in${index}`, 'input', each)), out(inputs)]);
    expect([await outputOf(file, { message: 'hi' }), await outputOf(file)]).toEqual([inChat, onCanvas]);
  });

  test('a script, and a model without inputs, get the message', async () => {
    const nodes = [code('c', 'inputs.query ?? "none"'), node('l', 'llm'), out({ a: '{{c.result}} {{l.response}}' })];
    const model = scriptedModel(({ messages }) => says(messages[0].content));
    expect(await outputOf(patchCat(nodes, 'c>out l>out'), { model, message: 'hi' })).toEqual({ a: 'hi hi' });
    expect(await outputOf(patchCat(nodes, 'c>out l>out'), { model })).toEqual({ a: 'none (empty)' });
  });

  test('the history is a run input, once there is one', async () => {
    const inputs = { history: '{{global_input.chat_history | none}}', status: '{{m.meta.session_status}}' };
    expect(await chatting({}, inputs, [])).toEqual({ history: 'none', status: 'empty' });
    expect(await chatting({}, inputs, turns.slice(2))).toEqual({
      history: 'User: q3\nAssistant: a3',
      status: 'active',
    });
  });
});

test('a tool whose schema is not valid keeps its names, and runs', async () => {
  const schema = { type: 'object', properties: { n: { type: 'int', description: 'Count' } } };
  const tools = [{ name: 'double', type: 'builtin_code', implementation: 'inputs.n * 2', schema }];
  const file = patchCat([node('agent', 'agent', { query: 'Go' }, { tools })]);
  const model = scriptedModel([calls('double', { n: 2 }), says('Done')]);
  expect([(await run(file, { model })).callsTo('double')[0].output, notesOf(file)]).toEqual([4, ['badSchema']]);
  expect(model.requests[0].tools[0].parameters.properties).toEqual({ n: { description: 'Count' } });
});

test('what could not be carried over is listed', () => {
  const http = node(
    'h',
    'http',
    {},
    { url: 'http[LOCAL_PATH_REDACTED]/forecast', headers: { Authorization: '[REDACTED]' } },
  );
  const nodes = [
    http,
    node('k', 'knowledge', {}, { rerank: { enabled: true } }),
    node('x', 'image'),
    node('s', 'sub_workflow', {}, { workflowId: 'w' }),
  ];
  expect(notesOf(patchCat(nodes))).toEqual([
    'scrubbed',
    'credential',
    'knowledge',
    'dropped',
    'unknownType',
    'workflow',
  ]);
  expect(notesOf(patchCat([say('a', 'plain')]))).toEqual([]);
});

const presets = new URL('../../../../shared/patchcat/', import.meta.url);

describe.skipIf(!existsSync(presets))("PatchCat's presets", () => {
  const read = (name: string) => readFileSync(new URL(`${name}.json`, presets), 'utf8');
  const preset = (name: string) => JSON.parse(read(name));

  test('agent tool calling', async () => {
    const model = scriptedModel([
      calls('get_exchange_rate', { from: 'USD', to: 'CNY' }),
      calls('calculate', { expression: '450 * 2' }),
      says('Done'),
    ]);
    const result = await run(preset('agent-tool-calling'), { model });
    expect(result.output).toEqual({ final_answer: 'Done', iterations: 3 });
    expect(result.callsTo('calculate')[0].output).toEqual({ result: 900 });
  });

  test.each([
    ['technical', 'DevOps'],
    ['Billing', 'billing specialist'],
    ['other', 'concierge'],
  ])('conditional routing of %s', async (category, text) => {
    expect((await outputOf(preset('conditional-customer-routing'), { inputs: { category } })).result).toContain(text);
  });

  test('support routing', async () => {
    const model = scriptedModel([says('{"intent":"refund_aftersales","urgency":2}')]);
    const { dispatch_result } = await outputOf(preset('customer-support-routing'), { model });
    expect(dispatch_result.ticket_priority).toBe('P2-Refund Urgent');
  });

  test('weather, against a stand-in for its API', async () => {
    const { origin, requests } = await serve((_seen, response) => json(response, { temperature: 21 }));
    const file = preset('weather-api-integration');
    file.nodes.find(({ type }) => type === 'http').data.config.url = `${origin}/v1/forecast`;
    expect(await outputOf(file)).toEqual({
      http_status: 200,
      report_prompt: expect.stringContaining('data={"temperature":21}'),
    });
    expect(requests[0].url).toBe('/v1/forecast?latitude=35.6762&longitude=139.6503&current_weather=true');
  });
});
