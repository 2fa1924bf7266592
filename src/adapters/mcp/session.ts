import { Client } from '@modelcontextprotocol/client';
import { cached } from '../../core/cached.ts';
import type { McpServer } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { secretsFor, type Network } from '../http/network.ts';
import { createTransport, type Transport } from './transport.ts';

/** Long enough to span a model's turn between two calls. */
const idleMs = 120_000;
const endSessionMs = 1000;

const pools = new WeakMap<Network, Map<string, Session>>();

/** The open session for a server, or a new one. A changed secret or relay never inherits a session. */
export function sessionFor(network: Network, url: URL, server: McpServer): Session {
  const pool = cached(pools, network, () => new Map());
  const { credential, headers, slots } = server;
  const secrets = [credential && network.credential(credential.name), secretsFor(network, url)];
  const key = JSON.stringify([url, credential, headers, slots, secrets, network.relay?.(url.origin)]);
  return cached(pool, key, () => new Session(createTransport(network, url, server), () => pool.delete(key)));
}

/** One connection, shared by the calls to a server. Between calls it holds no request open. */
export class Session {
  connected = false;
  readonly #client = new Client(
    { name: 'tabloom', version: '1' },
    { listMaxPages: 1000, versionNegotiation: { mode: 'auto' } },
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
    // Each caller has its own deadline, and the last to give up closes the session.
    this.#ready = this.#client.connect(transport, { timeout: limits.timerMs }).then(() => {
      this.connected = true;
    });
  }

  /** Any failure retires the session, since its stream may still be open; calls in flight finish first. */
  async use<T>(signal: AbortSignal, work: (client: Client) => Promise<T>): Promise<T> {
    clearTimeout(this.#idle);
    let fail: (reason: unknown) => void = () => undefined;
    const failed = new Promise<never>((_resolve, reject) => (fail = reject));
    this.#callers.add(fail);
    signal.addEventListener('abort', fail);
    try {
      return await Promise.race([failed, this.#ready.then(() => work(this.#client))]);
    } catch (error) {
      this.#retire();
      throw error;
    } finally {
      signal.removeEventListener('abort', fail);
      this.#callers.delete(fail);
      if (this.#callers.size === 0) this.#closeWhenIdle();
    }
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
