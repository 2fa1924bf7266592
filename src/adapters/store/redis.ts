import { createClient, RESP_TYPES, type RedisClientType as Client } from 'redis';
import { FlowError } from '../../core/failure.ts';
import type { Json } from '../../core/json.ts';
import { errors } from './errors.ts';
import { redisShelf } from './redis-shelf.ts';
import type { Store } from './store.ts';

const patienceMs = 10_000;

/** A hash for each space. Keys are written as JSON, which unlike UTF-8 keeps every text apart. */
export function redisStore(url: string): Required<Store> {
  // The client's own reconnecting would hold a run for as long as the server is away. The next call connects anew.
  const newClient = (): Client =>
    createClient({ url, socket: { reconnectStrategy: false, socketTimeout: patienceMs } });
  let current: { client: Client; ready: Promise<unknown>; silence?: Error } | undefined;
  let underWay = 0;
  let watch: NodeJS.Timeout | undefined;

  /** The socket's own timeout counts writes as life, so new calls would keep it waiting on a frozen server. */
  function giveUp(): void {
    if (!current?.client.isOpen) return;
    current.silence = new Error(`No answer for ${patienceMs / 1000} s.`);
    current.client.destroy();
  }

  /** The connection keeps the process alive only during a call, so nobody has to close a store. */
  async function send<T>(command: (client: Client) => Promise<T>): Promise<T> {
    if (!current?.client.isOpen) {
      // Each error also rejects the calls that it hits. Without a listener it would end the process.
      const client = newClient().on('error', () => undefined);
      current = { client, ready: client.connect() };
    }
    const connection = current;
    const { client, ready } = connection;
    if (underWay++ === 0) watch = setTimeout(giveUp, patienceMs);
    client.ref();
    try {
      await ready;
      return await command(client);
    } catch (error) {
      throw connection.silence ?? error;
    } finally {
      if (--underWay > 0) watch?.refresh();
      else {
        clearTimeout(watch);
        current.client.unref();
      }
    }
  }

  return {
    shelf: (name, limits) =>
      redisShelf((script, options) => send((client) => client.eval(script, options)), hashOf(name), limits),
    files: {
      async get(id) {
        const asBytes = { [RESP_TYPES.BLOB_STRING]: Buffer };
        const bytes = await send((client) => client.withTypeMapping(asBytes).get(hashOf(`file:${id}`)));
        return bytes ? new Blob([bytes as Buffer<ArrayBuffer>]) : undefined;
      },
      delete: (id) => send((client) => client.del(hashOf(`file:${id}`))),
      async put(id, bytes) {
        const key = hashOf(`file:${id}`);
        if (await send((client) => client.exists(key))) return;
        const content = Buffer.from(await bytes.arrayBuffer());
        await send((client) => client.set(key, content));
      },
    },
    async get(space, key) {
      const text = await send((client) => client.hGet(hashOf(space), JSON.stringify(key)));
      return text === null ? undefined : parse(text, space);
    },
    set: (space, key, value) =>
      send((client) => client.hSet(hashOf(space), JSON.stringify(key), JSON.stringify(value))),
    delete: (space, key) => send((client) => client.hDel(hashOf(space), JSON.stringify(key))),
    async entries(space) {
      const fields = await send((client) => client.hGetAll(hashOf(space)));
      return Object.entries(fields).map(([key, text]) => [parse(key, space) as string, parse(text, space)]);
    },
  };
}

function hashOf(space: string): string {
  return `tabloom:${space}`;
}

function parse(text: string, space: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    throw new FlowError(errors.damaged({ place: hashOf(space) }));
  }
}
