import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { createHandler, loadFlow, openStore, type HandlerOptions } from '../../src/index.ts';
import { startAskingServer } from '../support/mcp/asking-mcp-server.ts';
import { scratch } from '../support/command.ts';
import { chainOf, input, tool } from '../support/flows.ts';
import { calls, says, startModelServer, status, type Script } from '../support/model-server.ts';
import { asOwner, clientOf, handlerOf, ownServer, token } from '../support/served.ts';

const upload = (name: string, text: string, mediaType = 'text/plain') => ({ name, mediaType, base64: btoa(text) });

async function modelOf(script: Script) {
  const model = await startModelServer(script);
  onTestFinished(() => model.close());
  return { connection: { baseURL: model.baseURL, apiKey: 'key', model: 'm' } };
}

/** A public flow, with a client for each of two visitors. */
async function visitorsOf(flow: object, options: HandlerOptions = {}) {
  const call = handlerOf(flow, { token, public: true, ...options });
  async function visitor() {
    const headers = { 'tabloom-visitor': (await call('/app')).headers.get('tabloom-visitor')! };
    return (path: string, body?: unknown, more?: RequestInit) => call(path, body, headers, more);
  }
  return { call, ann: await visitor(), bob: await visitor() };
}

const agentWith = (...tools: { id: string }[]) =>
  chainOf([
    { id: 'in', kind: 'chat-trigger' },
    {
      id: 'agent',
      kind: 'agent',
      uses: tools.map(({ id }) => id),
      inputs: { prompt: '{{in.message}}', files: '{{in.files}}' },
    },
    ...(tools as never[]),
    { id: 'out', kind: 'answer', inputs: { text: '{{agent.response}}' } },
  ]);

const asker = chainOf([
  { id: 'in', kind: 'chat-trigger' },
  {
    id: 'innerName',
    kind: 'ask',
    inputs: { question: 'Proof?' },
    config: {
      fields: [
        { name: 'proof', type: 'file' },
        { name: 'more', type: 'object' },
      ],
    },
  },
  { id: 'out', kind: 'answer', inputs: { text: 'Thanks' } },
]);

test('a conversation gives back its attachments and answered questions, to its own visitor only', async () => {
  const { ann, bob } = await visitorsOf(asker);
  const asked = await ann('/run', { files: [upload('a.html', 'attached', 'text/html')] });
  const { runId, conversationId, waiting } = asked.body;
  expect(asked.text).not.toContain('innerName');
  const answer = (value: unknown) => ann(`/runs/${runId}/answers`, { answers: { [waiting[0].id]: value } });
  const slip = await answer('no object');
  expect([slip.status, slip.text.includes('innerName')]).toEqual([400, false]);
  expect([(await answer({ proof: upload('b.txt', 'proof') })).status, (await answer({})).status]).toEqual([200, 409]);

  const path = `/conversations/${conversationId}`;
  const [{ files, exchanges }] = (await ann(path)).body.turns;
  expect(exchanges).toMatchObject([{ question: 'Proof?', answer: { proof: { name: 'b.txt' } } }]);
  expect((await ann(`/runs/${runId}`)).body.exchanges).toEqual(exchanges);
  expect((await ann('/conversations')).body.conversations).toMatchObject([{ title: 'a.html' }]);
  for (const holder of [path, `/runs/${runId}`]) {
    const { text, headers } = await ann(`${holder}/files/${files[0].id}`);
    expect([text, headers.get('content-type')]).toEqual(['attached', 'application/octet-stream']);
    expect((await ann(`${holder}/files/${exchanges[0].answer.proof.id}`)).text).toBe('proof');
    expect((await bob(`${holder}/files/${files[0].id}`)).status).toBe(404);
  }

  // A value that only looks like a file gives no right to its bytes.
  const { body: own } = await bob('/run', { message: 'Hi' });
  const answers = { [own.waiting[0].id]: { more: { file: files[0] } } };
  expect((await bob(`/runs/${own.runId}/answers`, { answers })).body.status).toBe('succeeded');
  for (const holder of [`/conversations/${own.conversationId}`, `/runs/${own.runId}`])
    expect((await bob(`${holder}/files/${files[0].id}`)).status).toBe(404);
});

test('an MCP server’s question in a visitor’s run is the owner’s to see and to answer', async () => {
  const server = await startAskingServer('modern');
  onTestFinished(server.close);
  const booking = { id: 'tables', kind: 'mcp', config: { url: server.url } };
  const { call, ann } = await visitorsOf(agentWith(booking), await modelOf([calls('book'), says('Booked.')]));
  const asked = await ann('/run', { message: 'A table' });
  const { runId, conversationId, waiting } = asked.body;
  expect(waiting).toEqual([{ id: 'approval-1', type: 'approval' }]);
  const [question] = (await call('/waiting', undefined, asOwner)).body.waiting;
  expect(question).toMatchObject({ runId, type: 'question', question: 'How many seats?' });

  const path = `/runs/${runId}/answers`;
  for (const id of [waiting[0].id, question.id])
    for (const answer of [{ seats: 8 }, 'decline'])
      expect((await ann(path, { answers: { [id]: answer } })).status).toBe(403);
  expect(server.calls).toEqual(['book']);

  expect((await call(path, { answers: { [question.id]: { seats: 2 } } }, asOwner)).body.answer).toBe('Booked.');
  for (const seen of [`/runs/${runId}`, `/conversations/${conversationId}`]) {
    const { text } = await ann(seen);
    expect([text.includes('Booked.'), text.includes('seats')]).toEqual([true, false]);
  }
});

test('no refusal tells a visitor the name of a private field', async () => {
  const { ann } = await visitorsOf(chainOf([input({ name: 'discount', default: 'none' })]));
  for (const body of [{ inputs: { other: 1 } }, { message: 'Hi' }]) {
    const refused = await ann('/run', body);
    expect([refused.status, refused.text.includes('discount')]).toEqual([403, false]);
  }
});

test('deleting a conversation withdraws the approval that it waits for', async () => {
  const received: unknown[] = [];
  const url = await ownServer((request, response) => (received.push(request.url), response.end()));
  const refund = {
    id: 'post',
    kind: 'http',
    config: { method: 'POST', url },
    tool: tool('refund', {}, { approval: true }),
  };
  const { call, ann } = await visitorsOf(agentWith(refund), await modelOf([calls('refund')]));
  const { runId, conversationId } = (await ann('/run', { message: 'Money back' })).body;
  const [{ id }] = (await call('/waiting', undefined, asOwner)).body.waiting;

  expect((await ann(`/conversations/${conversationId}`, undefined, { method: 'DELETE' })).status).toBe(204);
  expect((await call('/waiting', undefined, asOwner)).body.waiting).toEqual([]);
  const late = await call(`/runs/${runId}/answers`, { answers: { [id]: { approved: true } } }, asOwner);
  expect([late.status, received, (await ann('/conversations')).body.conversations]).toEqual([409, [], []]);
});

test.each([
  ['a.png', 'image/png', 'model.badPicture'],
  ['a.bin', 'application/octet-stream', 'model.unreadFile'],
])('a visitor is told what is wrong with their %s, and can go on without it', async (name, mediaType, code) => {
  const { ann } = await visitorsOf(agentWith(), await modelOf([says('Hello')]));
  const files = [upload(name, '\0', mediaType)];
  const { error, conversationId } = (await ann('/run', { message: 'Look', files })).body;
  expect(error).toEqual({ code, values: expect.objectContaining({ file: name }), message: expect.any(String) });
  expect((await ann('/run', { message: 'Again', files, conversationId })).body.error.code).toBe(code);
  expect((await ann('/run', { message: 'Hi', conversationId })).body.answer).toBe('Hello');
});

test('a picture for a model without vision fails its own turn, and not the later ones', async () => {
  const blind: Script = ({ body }) =>
    JSON.stringify(body).includes('image_url')
      ? status(400, { error: { message: 'This model does not support image input' } })
      : says('Hello');
  const { ann } = await visitorsOf(agentWith(), await modelOf(blind));
  const files = [{ name: 'a.png', mediaType: 'image/png', base64: readFileSync('public/icon-192.png', 'base64') }];
  const { error, conversationId } = (await ann('/run', { message: 'Look', files })).body;
  expect(error.code).toBe('server.noPictures');
  expect((await ann('/run', { message: 'Hi', conversationId })).body.answer).toBe('Hello');
});

test('an OpenAI client can look the model up', async () => {
  const call = handlerOf(asker);
  const [model] = (await call('/v1/models')).body.data;
  expect((await call(`/v1/models/${model.id}`)).body.id).toBe(model.id);
});

test.each(readdirSync('public/templates'))(
  'a visitor can use %s as it is, and set any field but the customer id',
  async (name) => {
    const flow = loadFlow(JSON.parse(readFileSync(`public/templates/${name}`, 'utf8')));
    const base = new URL('../../public/', import.meta.url);
    const handler = createHandler(flow, { token, public: true, demo: true, base, store: openStore(scratch('store')) });
    onTestFinished(() => handler.close());
    const call = clientOf(handler, 'http://localhost');
    const namesFor = async (who = {}): Promise<string[]> =>
      (await call('/app', undefined, who)).body.fields.map((field: { name: string }) => field.name);
    expect(await namesFor()).toEqual((await namesFor(asOwner)).filter((field) => field !== 'customerId'));

    // The invoice reader needs a file, which no suggestion can bring.
    const { chat, suggestions } = (await call('/app')).body;
    if (name.startsWith('invoice')) return;
    const { body } = await call('/run', chat ? { message: suggestions[0] } : {});
    expect([body.error, body.answer ?? '']).toEqual([null, expect.not.stringContaining('demo model')]);
  },
);
