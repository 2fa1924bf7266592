import { randomUUID } from 'node:crypto';
import { isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import { cached } from '../../core/cached.ts';
import { FlowError } from '../../core/failure.ts';
import { isObject, objectOf, own, toText, type Json, type JsonObject } from '../../core/json.ts';
import { launchOf, type Launch } from './entry.ts';
import { endedMark, errors } from './errors.ts';
import { startProgram, type RunningProgram } from './program.ts';
import { withholding } from './secrets.ts';

// To the MCP client, a local server is one more Streamable HTTP server. So there is one client for both sorts, and the
// page needs only to pass its requests on. All clients share one process, which keeps what it remembers.

type Message = { id?: Json; method?: string; params?: JsonObject; result?: Json; error?: Json };

/** A request that the program has yet to answer. `key` is its session and its id there. */
type Call = { key: string; request: Message; hear: (message: Message, isLast: boolean) => void };

/** A request of the program's, and the calls that it may belong to. */
type Question = { message: Message; among: number[]; token?: string };

const sessionHeader = 'mcp-session-id';
const methodNotFound = { code: -32601, message: 'Method not found' };
const internalError = -32603;

const running = new Map<string, Bridge>();

/** Answers an MCP client's HTTP request from the server of that name, which is started if it is not running. */
export async function askLocalServer(servers: JsonObject, name: string, init: RequestInit): Promise<Response> {
  const entry = own(servers, name);
  if (entry === undefined) throw new FlowError(errors.unknown({ name, known: Object.keys(servers).join(', ') || '–' }));
  const message = init.method === 'POST' && typeof init.body === 'string' ? read(init.body) : undefined;
  if (!message) return new Response(null, { status: 405 });
  const { id, method, params = {} } = message;
  const session = new Headers(init.headers).get(sessionHeader) ?? randomUUID();
  const key = JSON.stringify([name, entry]);
  const reply = (answer: Message): Response =>
    Response.json({ jsonrpc: '2.0', id, ...answer }, { headers: { [sessionHeader]: session } });

  if (id === undefined || method === undefined) {
    running.get(key)?.tell(session, message);
    return new Response(null, { status: 202 });
  }
  // Many servers exit on a request that comes before `initialize`, so the client is sent straight on to that.
  if (method === 'server/discover') return reply({ error: methodNotFound });
  const bridge = cached(running, key, () => new Bridge(name, launchOf(name, entry), () => running.delete(key)));
  const result = await bridge.greet(method === 'initialize' ? params : {}, init.signal);
  return method === 'initialize' ? reply({ result }) : bridge.stream(session, message, init.signal);
}

/** Undefined for what is no message. Integers too large for a double stay as they were written. */
function read(text: string): Message | undefined {
  const exact = (digits: string): unknown => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits));
  try {
    const message = (/\d{16}/.test(text) ? parse(text, null, exact) : JSON.parse(text)) as Json;
    return isObject(message) && message.jsonrpc ? message : undefined;
  } catch {
    return undefined;
  }
}

const write = (message: Message): string => stringify({ jsonrpc: '2.0', ...message }) ?? '';

class Bridge {
  readonly #program: RunningProgram;
  readonly #withhold: <T>(value: T) => T;
  readonly #calls = new Map<number, Call>();
  readonly #questions = new Set<Question>();
  #greeting: Promise<Json> | undefined;
  #lastId = 0;
  #waiting = 0;
  #ending: string | undefined;

  constructor(
    private readonly name: string,
    launch: Launch,
    onEnd: () => void,
  ) {
    this.#withhold = withholding(launch.secrets);
    this.#program = startProgram(
      name,
      launch,
      (line) => this.#hear(line),
      (detail) => {
        onEnd();
        this.#ending = detail;
        for (const id of this.#calls.keys()) this.#failEnded(id);
      },
    );
  }

  /** The server's answer to `initialize`. It is asked once, and a slow start goes on when its callers give up. */
  async greet(params: JsonObject, signal?: AbortSignal | null): Promise<Json> {
    const greeting = (this.#greeting ??= this.#initialize(params));
    let giveUp = (): void => undefined;
    this.#hold(1);
    try {
      return await new Promise((resolve, reject) => {
        greeting.then(resolve, reject);
        signal?.throwIfAborted();
        signal?.addEventListener('abort', (giveUp = () => reject(signal.reason as Error)));
      });
    } finally {
      signal?.removeEventListener('abort', giveUp);
      this.#hold(-1);
    }
  }

  /** Sends a request. The response streams its progress, its questions and its answer. */
  stream(session: string, request: Message, signal?: AbortSignal | null): Response {
    let id = 0;
    let isOpen = true;
    const cancel = (): void => this.#cancel(id);
    const events = new ReadableStream<Uint8Array>({
      start: (controller) => {
        this.#hold(1);
        signal?.addEventListener('abort', cancel);
        id = this.#send(`${session} ${toText(request.id ?? null)}`, request, (message, isLast) => {
          if (isOpen) controller.enqueue(Buffer.from(`event: message\ndata: ${write(message)}\n\n`));
          if (!isLast) return;
          if (isOpen) controller.close();
          signal?.removeEventListener('abort', cancel);
          this.#hold(-1);
        });
      },
      cancel() {
        isOpen = false;
        cancel();
      },
    });
    return new Response(events, { headers: { 'content-type': 'text/event-stream' } });
  }

  /** Takes what needs no answer: a cancellation, or the answer to a question. */
  tell(session: string, message: Message): void {
    if (message.method === 'notifications/cancelled') {
      const key = `${session} ${toText(message.params?.requestId ?? null)}`;
      for (const [id, call] of this.#calls) if (call.key === key) this.#cancel(id);
    }
    for (const question of this.#questions)
      if (!message.method && question.token && question.token === message.id) this.#answer(question, message);
  }

  #initialize(given: JsonObject): Promise<Json> {
    // After a crash, the client that comes first is in the middle of its session and does not introduce itself.
    const usual = { protocolVersion: '2025-11-25', clientInfo: { name: 'tabloom', version: '1' } };
    const params = { ...usual, ...given, capabilities: { elicitation: { form: {} } } };
    return new Promise((resolve, reject) => {
      this.#send('', { method: 'initialize', params }, ({ result, error }) => {
        if (result === undefined) {
          this.#program.stop(`It refused to initialize: ${toText(error ?? null)}`);
          return reject(new FlowError(errors.notStarted({ name: this.name, detail: this.#ending ?? '' })));
        }
        this.#program.write(write({ method: 'notifications/initialized' }));
        resolve(result);
      });
    });
  }

  /** Clients choose their ids and progress tokens alike, so the program is given a number of ours for both. */
  #send(key: string, request: Message, hear: Call['hear']): number {
    const id = ++this.#lastId;
    this.#calls.set(id, { key, request, hear });
    const meta = objectOf(request.params?._meta);
    const params =
      'progressToken' in meta ? { ...request.params, _meta: { ...meta, progressToken: id } } : request.params;
    if (this.#ending === undefined) this.#program.write(write({ ...request, id, params }));
    else this.#failEnded(id);
    return id;
  }

  #hear(line: string): void {
    const heard = read(line);
    if (!heard) return this.#program.note(line);
    const { id, method } = heard;
    const message = { ...this.#withhold(heard), id, method };
    const { params } = message;
    if (method === undefined) {
      // What it logged about that call is not for the caller of a later one that crashes it.
      if (this.#calls.get(Number(id))?.request.method === 'tools/call') this.#program.forget();
      this.#finish(Number(id), message);
    } else if (method === 'notifications/cancelled') this.#withdraw(heard.params?.requestId);
    else if (method === 'notifications/progress') {
      const call = this.#calls.get(Number(params?.progressToken));
      const { progressToken } = objectOf(call?.request.params?._meta);
      if (progressToken !== undefined) call?.hear({ method, params: { ...params, progressToken } }, false);
    } else if (method === 'elicitation/create') {
      const among = [...this.#calls].flatMap(([id, { request }]) => (request.method === 'tools/call' ? id : []));
      this.#questions.add({ message, among });
      this.#passQuestions();
    } else if (id !== undefined)
      this.#program.write(write(method === 'ping' ? { id, result: {} } : { id, error: methodNotFound }));
  }

  /**
   * Over stdio, a question does not say which call it belongs to, and it must not reach another person. The call that
   * asks cannot end, so the question waits until only one is left. If all that are left ask, nobody can tell.
   */
  #passQuestions(): void {
    const questions = [...this.#questions];
    for (const question of questions) {
      const left = question.among.flatMap((id) => this.#calls.get(id) ?? []);
      if (left.length === 0) this.#answer(question, { result: { action: 'cancel' } });
      else if (question.token) continue;
      else if (left.length === 1) left[0]?.hear({ ...question.message, id: (question.token = randomUUID()) }, false);
      else if (questions.length >= left.length) {
        const message =
          'Several calls ask the user at once, and their questions cannot be told apart. Call one at a time.';
        this.#answer(question, { error: { code: internalError, message } });
      }
    }
  }

  /** Servers give up on a question after a while. Its form must close, or an answer would go nowhere. */
  #withdraw(id: Json | undefined): void {
    for (const question of this.#questions) {
      if (question.message.id !== id) continue;
      this.#questions.delete(question);
      const { token: requestId, among } = question;
      if (!requestId) continue;
      for (const call of among)
        this.#calls.get(call)?.hear({ method: 'notifications/cancelled', params: { requestId } }, false);
    }
  }

  #answer(question: Question, answer: Message): void {
    this.#questions.delete(question);
    this.#program.write(write({ ...answer, id: question.message.id }));
  }

  #cancel(id: number): void {
    if (!this.#calls.has(id)) return;
    this.#program.write(write({ method: 'notifications/cancelled', params: { requestId: id } }));
    // It may have been the call that asked, so its questions must not fall to another.
    for (const question of this.#questions) if (question.among.includes(id)) question.among = [];
    this.#finish(id, { error: { code: internalError, message: 'Cancelled' } });
  }

  #failEnded(id: number): void {
    this.#finish(id, { error: { code: internalError, message: endedMark + this.#ending } });
  }

  #finish(id: number, answer: Message): void {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    call?.hear({ ...answer, id: call.request.id }, true);
    this.#passQuestions();
  }

  #hold(change: number): void {
    this.#program.hold((this.#waiting += change) > 0);
  }
}
