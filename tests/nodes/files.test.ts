import { createHash } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadFlow, openStore, runFlow, runRows, runTests, type RunFlowOptions } from '../../src/index.ts';
import { chainOf, code, input, output, prompt, subflowOf } from '../support/flows.ts';

const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
const base64 = Buffer.from(bytes).toString('base64');
const id = createHash('sha256').update(bytes).digest('hex');
const given = new File([bytes], 'scan é.bin');
const value = { type: 'file', name: 'scan é.bin', mediaType: 'application/octet-stream', size: 256, id };
const doc = input({ name: 'doc', type: 'file' });

const load = (nodes: object[], ...more: object[]) =>
  loadFlow({ format: 'tabloom', version: 2, flows: [chainOf(nodes), ...more] });
const run = (nodes: object[], options: RunFlowOptions = { inputs: { doc: given } }): Promise<any> =>
  runFlow(load(nodes), options);
const viaJson = (data: unknown) => JSON.parse(JSON.stringify(data));

/** Keeps each request, and answers with the bytes. */
async function serveBytes(headers = {}) {
  const requests: Request[] = [];
  const server = createServer(async (incoming, response) => {
    const body = Buffer.concat(await incoming.toArray());
    requests.push(new Request('http://x', { method: 'POST', headers: incoming.headers as never, body }));
    response.writeHead(200, { 'content-type': 'image/png', ...headers }).end(bytes);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/logo`, requests };
}

const post = (url: string, bodyType: string, body: unknown) => ({
  id: 'http',
  kind: 'http',
  config: { method: 'POST', url, bodyType, body },
});

test('references, expressions and code read a file’s base64, and only a reference puts it in the trace', async () => {
  const events: unknown[] = [];
  const reader = code('code', 'return atob(inputs.f.base64).charCodeAt(255)', { inputs: { f: '{{in.doc}}' } });
  const sums = {
    code: '{{code}}',
    one: '{{in.doc.base64.slice(0, 4)}}',
    all: '{{[in.doc].map(f => f.base64.length)}}',
  };
  const result = await run([doc, reader, output(sums)], {
    inputs: { doc: given },
    onEvent: (event) => events.push(event),
  });
  expect(result.output).toEqual({ code: 255, one: 'AAEC', all: [base64.length] });
  expect(JSON.stringify(events)).not.toContain(base64);
  const plain = await run([
    doc,
    prompt('p', '{{inputs.f.base64}}', { inputs: { f: '{{in.doc}}' } }),
    output({ a: '{{p.text}}', b: '{{in.doc.base64}}', doc: '{{in.doc}}' }),
  ]);
  expect(plain.output).toEqual({ a: base64, b: base64, doc: { ...value, base64 } });
});

test('code makes files of text, bytes and other files', async () => {
  const source = `const made = new File(['é😀', new Uint8Array([0, 255]), inputs.f], 'a.txt'); return { made, size: made.size }`;
  const { output: out } = await run([
    doc,
    code('c', source, { inputs: { f: '{{in.doc}}' } }),
    output({ made: '{{c.made}}' }),
  ]);
  const expected = Buffer.concat([Buffer.from('é😀'), Buffer.from([0, 255]), bytes]);
  expect(out.made).toMatchObject({ name: 'a.txt', mediaType: 'text/plain', base64: expected.toString('base64') });
  expect((await run([code('c', 'return new File([{}], "a")')], {})).error.message).toContain('JSON.stringify');
});

test('a file passes through a loop over a group that calls a subflow', async () => {
  const inner = subflowOf('inner', [{ name: 'f', type: 'file' }], [], { size: '{{start.f.base64.length}}' });
  const nodes = [
    input({ name: 'docs', type: 'files' }),
    { id: 'loop', kind: 'loop', uses: ['group'], inputs: { items: '{{in.docs}}' } },
    { id: 'group', kind: 'group', uses: ['sub'] },
    { id: 'sub', kind: 'subflow', config: { subflowId: 'inner' }, inputs: { f: '{{caller.item}}' } },
    output({ sizes: '{{loop.results.map(r => r.sub.size)}}' }),
  ];
  const result = await runFlow(load(nodes, inner), { inputs: { docs: [given, new File(['abc'], 'b')] } });
  expect(result.output).toEqual({ sizes: [base64.length, 4] });
});

test('a file kept in state comes back in a later run, and its id alone reads nothing', async () => {
  const store = openStore(mkdtempSync(join(tmpdir(), 'tabloom-')));
  const state = (action: string, inputs: object) => ({
    id: 's',
    kind: 'state',
    config: { action, scope: 'flow' },
    inputs: { key: 'k', ...inputs },
  });
  await run([doc, state('set', { value: '{{in.doc}}' })], { inputs: { doc: given }, store });
  expect((await run([state('get', {}), output({ text: '{{s.value.base64}}' })], { store })).output.text).toBe(base64);

  const forged = input({ name: 'doc', type: 'object' });
  const options = { inputs: { doc: value }, store };
  for (const reader of [
    output({ a: '{{in.doc.base64}}' }),
    output({ a: '{{in.doc.base64 + ""}}' }),
    code('c', 'return inputs.f.base64', { inputs: { f: '{{in.doc}}' } }),
    state('set', { value: '{{in.doc}}' }),
    { id: 'llm', kind: 'llm', inputs: { prompt: 'Read', files: '{{in.doc}}' } },
  ])
    expect((await run([forged, reader], options)).error.message).toContain('was never given to this run');
  expect((await run([forged, output({ doc: '{{in.doc}}' })], options)).output).toEqual({ doc: value });
  await expect(run([doc], options)).rejects.toThrow('was never given to this run');
});

test('a field’s default file can be read in a run, a row, a chat, a subflow and after a question', async () => {
  const config = { fields: [{ name: 'doc', type: 'file', default: value }] };
  const reading = (kind: string, more = {}) => [
    { id: 'in', kind, config, ...more },
    output({ text: '{{in.doc.base64}}' }),
  ];
  const withFile = (...flows: object[]) => loadFlow({ format: 'tabloom', version: 2, flows, files: { [id]: base64 } });
  const called = chainOf(reading('subflow-trigger'), { id: 'sub', published: true });
  const calling = chainOf([
    { id: 'call', kind: 'subflow', config: { subflowId: 'sub' } },
    output({ text: '{{call.text}}' }),
  ]);
  const asking = withFile(chainOf(reading('ask', { inputs: { question: 'Which file?' } })));
  const { checkpoint } = await runFlow(asking);
  const results = [
    await runFlow(withFile(chainOf(reading('input')))),
    (await runRows(withFile(chainOf(reading('input'))), [{}])).rows[0],
    await runFlow(withFile(chainOf(reading('chat-trigger'))), { message: 'Hi' }),
    await runFlow(withFile(calling, called)),
    await runFlow(asking, { checkpoint, answers: { in: {} } }),
  ];
  expect(results.map((result) => result?.error ?? result?.output.text)).toEqual(Array(5).fill(base64));
});

test('HTTP uploads a file as a part or as the body, and refuses to send its description', async () => {
  const { url, requests } = await serveBytes();
  await run([doc, post(url, 'multipart', { note: 'é', doc: '{{in.doc}}' })]);
  const form = await requests[0].formData();
  const part = form.get('doc') as File;
  expect([form.get('note'), part.name, new Uint8Array(await part.arrayBuffer())]).toEqual(['é', 'scan é.bin', bytes]);
  await run([doc, post(url, 'file', '{{in.doc}}')]);
  expect(requests[1].headers.get('content-type')).toBe('application/octet-stream');
  expect(new Uint8Array(await requests[1].arrayBuffer())).toEqual(bytes);
  expect((await run([doc, post(url, 'json', { doc: '{{in.doc}}' })])).error.message).toContain('Multipart or File');
  expect(requests).toHaveLength(2);
});

test('a binary response is a file, which a recording holds once and replays without the server', async () => {
  const { url, requests } = await serveBytes({ 'content-disposition': "attachment; filename*=UTF-8''..%2F%C3%A9.png" });
  const nodes = [
    doc,
    post(url, 'file', '{{in.doc}}'),
    code('c', 'return inputs.f.base64.length', { inputs: { f: '{{http.body}}' } }),
    output({ file: '{{http.body}}', n: '{{c}}' }),
  ];
  const first = await run(nodes, { inputs: { doc: given }, record: true });
  expect(first.output.file).toEqual({ ...value, name: 'é.png', mediaType: 'image/png', base64 });
  expect(JSON.stringify(first.recording).split(base64)).toHaveLength(2);
  expect((await run(nodes, { replay: viaJson(first.recording) })).output).toEqual(first.output);
  expect(requests).toHaveLength(1);

  const checks = [{ type: 'equals', field: 'n', value: base64.length }];
  const tests = [{ id: 't', name: 'Saved', turns: [{ ...first.recording.runs[0], checks }] }];
  const saved = loadFlow({
    format: 'tabloom',
    version: 2,
    flows: [chainOf(nodes, { tests })],
    files: first.recording.contents,
  });
  expect(await runTests(saved)).toEqual([{ name: 'Saved', status: 'passed', findings: [] }]);
});

test('a checkpoint carries the files that came before it, and an answer may bring another', async () => {
  const ask = {
    id: 'ask',
    kind: 'ask',
    inputs: { question: 'More?' },
    config: { fields: [{ name: 'more', type: 'file' }] },
  };
  const nodes = [
    doc,
    code('c', 'return new File(["x"], "x.txt")'),
    ask,
    output({ all: '{{[in.doc, c, ask.more].map(f => f.base64)}}' }),
  ];
  const first = await run(nodes);
  const answers = { [first.waiting[0].id]: { more: new File(['y'], 'y.txt') } };
  const next = await run(nodes, { checkpoint: viaJson(first.checkpoint), answers });
  expect(next.output).toEqual({ all: [base64, btoa('x'), btoa('y')] });
});

test('attachments fill a file field where there is no chat, row by row, and are reported where nothing reads them', async () => {
  const { rows } = await runRows(load([doc, output({ doc: '{{in.doc}}' })]), [
    { files: [given] },
    { files: [given, given] },
  ]);
  expect(rows[0].output).toEqual({ doc: { ...value, base64 } });
  expect(rows[1].error?.message).toContain('cannot take these attachments');
  const chat = [{ id: 'chat', kind: 'chat-trigger' }, output({ said: '{{chat.message}}' })];
  expect((await run(chat, { message: 'Hi', files: [given] })).warnings[0].message).toContain('{{chat.files}}');
  await expect(run(chat, { files: Array(21).fill(given) })).rejects.toThrow('at most 20 files');
});
