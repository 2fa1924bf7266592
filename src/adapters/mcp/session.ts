import { Client, type ElicitResult } from '@modelcontextprotocol/client';
import { cached } from '../../core/cached.ts';
import type { FormAnswer, McpServer } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { secretsFor, type Network } from '../http/network.ts';
import { signInFor } from './access.ts';
import { createTransport, type Transport } from './transport.ts';

/** Long enough to span a model's turn between two calls. */
const idleMs = 120_000;
const endSessionMs = 1000;

/** What a call does with the questions that its server asks while it is open. */
export interface Listener {
  /** `withdrawn` aborts if the server stops waiting. */
  answer: (params: JsonObject, withdrawn: AbortSignal) => Promise<FormAnswer>;
  /** A question that may have been this call's was declined. */
  missed: () => void;
}

const pools = new WeakMap<Network, Map<string, Session>>();

/** The open session for a server, or a new one. A changed secret or relay never inherits a session. */
export function sessionFor(network: Network, url: URL, server: McpServer): Session {
  const pool = cached(pools, network, () => new Map());
  const { credential, headers, slots } = server;
  // A token that is renewed still stands for the same user.
  const signIn = signInFor(network, url, server);
  const others = secretsFor(network, url).filter((secret) => secret !== signIn?.token);
  const secrets = [credential && network.credential(credential.name), others, signIn?.id];
  const key = JSON.stringify([url, credential, headers, slots, secrets, network.relay?.(url.origin)]);
  return cached(pool, key, () => new Session(createTransport(network, url, server), () => pool.delete(key)));
}

/** One connection, shared by the calls to a server. Between calls it holds no request open. */
export class Session {
  connected = false;
  /** Those of the calls under way, by what each has under `callKey`. */
  readonly #listeners = new Map<unknown, Listener>();
  readonly #client = new Client(
    { name: 'tabloom', version: '1' },
    { capabilities: { elicitation: { form: {} } }, listMaxPages: 1000, versionNegotiation: { mode: 'auto' } },
  );
  readonly #transport: Transport;
  readonly #ready: Promise<void>;
  readonly #callers = new Set<(reason: unknown) => void>();
  #leavePool: (() => void) | undefined;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(transport: Transport, leavePool: () => void) {
    this.#transport = transport;
    this.#leavePool = leavePool;
    // The client reports an oversized stream only here, and would go on to fetch it again.
    this.#client.onerror = ({ cause }) => {
      if (!(cause instanceof FlowError && cause.failure.code === 'network.tooLarge')) return;
      for (const fail of this.#callers) fail(cause);
    };
    this.#client.setRequestHandler('elicitation/create', async ({ params }, { mcpReq: { id, signal } }) => {
      const call = transport.askedIn.get(id);
      transport.askedIn.delete(id);
      const candidates = [...this.#listeners].flatMap(([key, listener]) =>
        call === undefined || key === call ? listener : [],
      );
      // Calls of several runs share a session, and one person must never get another's question.
      const [only, ...others] = candidates;
      if (only && others.length === 0) return (await only.answer(params as JsonObject, signal)) as ElicitResult;
      for (const { missed } of candidates) missed();
      return { action: 'decline' };
    });
    // Each caller has its own deadline, and the last to give up closes the session.
    this.#ready = this.#client.connect(transport, { timeout: limits.timerMs }).then(() => {
      this.connected = true;
    });
  }

  /** Any failure retires the session, since its stream may still be open; calls in flight finish first. */
  async use<T>(signal: AbortSignal, work: (client: Client, fail: (reason: unknown) => void) => Promise<T>): Promise<T> {
    clearTimeout(this.#idle);
    let fail: (reason: unknown) => void = () => undefined;
    const failed = new Promise<never>((_resolve, reject) => (fail = reject));
    this.#callers.add(fail);
    signal.addEventListener('abort', fail);
    try {
      return await Promise.race([failed, this.#ready.then(() => work(this.#client, fail))]);
    } catch (error) {
      this.#retire();
      throw error;
    } finally {
      signal.removeEventListener('abort', fail);
      this.#callers.delete(fail);
      if (this.#callers.size === 0) this.#closeWhenIdle();
    }
  }

  /** Gives `listener` the questions that the server asks during a call. */
  async attend<T>(key: number, listener: Listener | undefined, call: () => Promise<T>): Promise<T> {
    if (!listener) return call();
    this.#listeners.set(key, listener);
    return this.#transport.sideStream.during(call).finally(() => this.#listeners.delete(key));
  }

  #closeWhenIdle(): void {
    if (!this.#leavePool) return void this.#close();
    this.#idle = setTimeout(() => void this.#close(), idleMs);
    // A browser's timer is a number.
    if (typeof this.#idle === 'object') this.#idle.unref();
  }

  #retire(): void {
    this.#leavePool?.();
    this.#leavePool = undefined;
  }

  async #close(): Promise<void> {
    this.#retire();
    const giveUp = setTimeout(() => void this.#client.close(), endSessionMs);
    // The session is over whether or not the server hears of it.
    await this.#transport.endSession().catch(() => undefined);
    clearTimeout(giveUp);
    await this.#client.close();
  }
}
