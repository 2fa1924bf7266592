import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

export type RecordedRequest = {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** The client hung up before the reply ended. */
  closed: boolean;
};

export type Reply = {
  text?: string;
  reasoning?: string;
  /** Arguments given as text are sent as they are, so they can be malformed. */
  calls?: { name: string; arguments: object | string; id?: string }[];
  finish?: string;
  /** Null for none. Default: 10 prompt and 5 completion tokens. */
  usage?: { prompt_tokens: number; completion_tokens: number; total_tokens: number } | null;
  /** Characters in each frame. Default: 4. */
  frame?: number;
  /** A pause before each frame. */
  delayMs?: number;
  /** Strikes after half the frames. */
  fault?: 'drop' | 'stall' | 'truncate';
  /** Written in place of the frames, piece by piece. */
  raw?: (string | Uint8Array)[];
  status?: number;
  headers?: Record<string, string>;
};

export type Responder = (request: RecordedRequest, index: number) => Reply | Promise<Reply>;
/** Replies in order, or one function for every request. A request past the end of a list gets a 400. */
export type Script = (Reply | Responder)[] | Responder;

export const says = (text: string, more: Reply = {}): Reply => ({ text, ...more });

export const calls = (name: string, args: object | string = {}, more: Reply = {}): Reply => ({
  calls: [{ name, arguments: args }],
  ...more,
});

/** Several calls in one reply, their fragments interleaved. */
export const together = (...replies: Reply[]): Reply => ({ calls: replies.flatMap((reply) => reply.calls ?? []) });

const halfway = says('This answer never reaches its end.');
/** Destroys the connection halfway. */
export const drop = (reply = halfway): Reply => ({ ...reply, fault: 'drop' });
/** Goes silent halfway, until the client hangs up. */
export const stall = (reply = halfway): Reply => ({ ...reply, fault: 'stall' });
/** Ends the response cleanly halfway, with no finish reason and no `[DONE]`. */
export const truncate = (reply = halfway): Reply => ({ ...reply, fault: 'truncate' });

/** A JSON response. Text becomes the message of an OpenAI error. */
export const status = (code: number, body: unknown = `Status ${code}`, headers = {}): Reply => ({
  status: code,
  headers: { 'content-type': 'application/json', ...headers },
  raw: [JSON.stringify(typeof body === 'string' ? { error: { message: body } } : body)],
});

export const throttle = (seconds = 0): Reply => status(429, 'Rate limit reached', { 'retry-after': String(seconds) });

const frameOf = (event: unknown) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;

/** Exactly these events. Add `'[DONE]'` yourself. */
export const streams = (...events: unknown[]): Reply => ({ raw: events.map(frameOf) });

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/** An OpenAI-compatible server on loopback, open to any origin. With `apiKey`, it refuses other keys. */
export async function startModelServer(script: Script = [], options: { models?: string[]; apiKey?: string } = {}) {
  const { models = ['test-model'], apiKey } = options;
  /** Requests for a model's reply. `allRequests` has those for models and embeddings too. */
  const requests: RecordedRequest[] = [];
  const allRequests: RecordedRequest[] = [];
  const load = { open: 0, peak: 0 };
  let played = 0;

  async function answer(request: RecordedRequest): Promise<Reply> {
    const { path, headers, body } = request;
    if (apiKey && headers.authorization !== `Bearer ${apiKey}`) {
      return status(401, `Incorrect API key provided: ${headers.authorization}`);
    }
    if (/^\/v1\/models(\?|$)/.test(path)) return status(200, { data: models.map((id) => ({ id, object: 'model' })) });
    if (path === '/v1/embeddings') {
      const data = [body.input].flat().map((text, index) => ({ index, embedding: embeddingOf(text) }));
      return status(200, { data });
    }
    if (!/^\/v1\/(chat\/completions|responses|messages)(\?|$)/.test(path)) return status(404, 'Not Found');
    requests.push(request);
    const index = played++;
    const step = typeof script === 'function' ? script : (script[index] ?? status(400, 'The script has run out.'));
    return typeof step === 'function' ? step(request, index) : step;
  }

  const server = createServer(async (incoming, response) => {
    const { method = '', url: path = '', headers } = incoming;
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', headers['access-control-request-headers'] ?? '*');
    response.setHeader('access-control-expose-headers', 'retry-after');
    if (method === 'OPTIONS') return void response.writeHead(204).end();

    const request: RecordedRequest = { method, path, headers, body: undefined, closed: false };
    load.peak = Math.max(load.peak, ++load.open);
    response.on('close', () => {
      load.open--;
      request.closed = !response.writableEnded;
    });
    request.body = JSON.parse((await readText(incoming).catch(() => '')) || '{}');
    allRequests.push(request);
    await play(await answer(request), request, response, requests.length);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    baseURL,
    connection: { name: 'Test', baseURL, apiKey: apiKey ?? 'sk-test-0123456789', model: models[0] },
    requests,
    allRequests,
    /** Responses under way now, and the most there ever were. */
    load,
    /** Replaces the script and starts it from its first reply. */
    script(next: Script) {
      script = next;
      played = 0;
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function play(reply: Reply, request: RecordedRequest, response: ServerResponse, turn: number) {
  const frames = reply.raw ?? [...chunksOf(reply, request.body.model, turn), '[DONE]'].map(frameOf);
  response.writeHead(reply.status ?? 200, { 'content-type': 'text/event-stream', ...reply.headers });
  for (const frame of reply.fault ? frames.slice(0, Math.floor(frames.length / 2)) : frames) {
    if (reply.delayMs) await sleep(reply.delayMs);
    else if (reply.raw) await nextTurn();
    if (response.destroyed) return;
    response.write(frame);
  }
  if (reply.fault === 'drop') response.write(':\n', () => response.destroy());
  else if (reply.fault !== 'stall') response.end();
}

/** The Chat Completions chunks of a reply. */
export function chunksOf(reply: Reply, model = 'test-model', turn = 1): object[] {
  const { frame = 4, calls: made = [], usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 } } = reply;
  const pieces = (text = '') => text.match(new RegExp(`.{1,${frame}}`, 'gsu')) ?? [];
  const chunk = (choices: object[]) => ({ id: `chatcmpl-${turn}`, object: 'chat.completion.chunk', model, choices });
  const fragments = made.flatMap((call, index) => {
    const text = typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments);
    const id = call.id ?? `call_${turn}_${index}`;
    return [
      { index, id, type: 'function', function: { name: call.name, arguments: '' } },
      ...pieces(text).map((piece) => ({ index, function: { arguments: piece } })),
    ].map((fragment, order) => ({ fragment, order }));
  });
  const deltas = [
    { role: 'assistant', content: '' },
    ...pieces(reply.reasoning).map((reasoning_content) => ({ reasoning_content })),
    ...pieces(reply.text).map((content) => ({ content })),
    ...fragments.sort((a, b) => a.order - b.order).map(({ fragment }) => ({ tool_calls: [fragment] })),
  ];
  return [
    ...deltas.map((delta) => chunk([{ index: 0, delta, finish_reason: null }])),
    chunk([{ index: 0, delta: {}, finish_reason: reply.finish ?? (made.length > 0 ? 'tool_calls' : 'stop') }]),
    ...(usage ? [{ ...chunk([]), usage }] : []),
  ];
}

/** Counts words and Chinese characters into 64 buckets, so that texts which share them lie close together. */
export function embeddingOf(text: string): number[] {
  const vector = Array.from({ length: 64 }, () => 0);
  for (const word of text.toLowerCase().match(/[a-z0-9]+|\p{L}/gu) ?? []) {
    vector[Buffer.from(word).reduce((hash, byte) => (hash * 31 + byte) % 65_521, 7) % 64]++;
  }
  return vector;
}
