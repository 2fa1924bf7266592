import { readFile } from 'node:fs/promises';
import { cached, onDemand } from '../../core/cached.ts';
import type { Approval, ApprovalRequest, Effect, Host, Question } from '../../core/engine/host.ts';
import { waitForPerson } from '../../core/engine/waiting.ts';
import { fatalError, FlowError } from '../../core/failure.ts';
import { memoryFiles, type FileStore, type FileTable } from '../../core/files/file.ts';
import type { Program } from '../../core/flow/program.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { own, type JsonObject } from '../../core/json.ts';
import { keysOf, type Connection } from '../models/connection.ts';
import { carriedSecrets } from '../secrets/new-credential.ts';
import { recordCleaner } from '../secrets/records.ts';
import { errors as storeErrors } from '../store/errors.ts';
import { accessWithFiles } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';
import { createHost, type HostParts } from './create-host.ts';
import { errors } from './errors.ts';
import { workersWanted } from './needs.ts';
import { waitForAnswer } from './nobody.ts';
import { toApproval } from './options.ts';

export type ConnectionOptions = Omit<Connection, 'name' | 'send'>;

export interface NodeHostOptions {
  /** Serves every node whose own connection is not among `connections`. */
  connection?: ConnectionOptions;
  connections?: Record<string, ConnectionOptions>;
  /** Answers every model request with the scripted demo model. */
  demo?: boolean;
  /** By name: a secret, and the origins that it may be sent to. */
  credentials?: Record<string, { value: string; origins: string[] }>;
  /**
   * The names of the tools to approve, a function that decides each call, or `wait` to end the run as waiting.
   * Without it, every call is declined.
   */
  approve?: string[] | 'wait' | ((request: ApprovalRequest) => boolean | Approval | Promise<boolean | Approval>);
  /** The programs that an MCP node may name as its `server`, in the usual form: `{ command, args, env }` by name. */
  mcpServers?: JsonObject;
  /** Answers an MCP server's question with the fields, or with `decline`. */
  elicit?: (question: Question, signal: AbortSignal) => JsonObject | 'decline' | Promise<JsonObject | 'decline'>;
  /** Keeps `user` and `flow` state. */
  store?: Store;
  /** What a relative URL resolves against. Default: the packaged page, with its samples. */
  base?: URL;
}

/** The build puts every chunk of the library and the command in one folder, beside the page's. */
export const pageFolder = new URL('../page/', import.meta.url);

const sandbox = onDemand(() => import('../sandbox/node.ts'));
const bridge = onDemand(() => import('../stdio/bridge.ts'));
const knowledgeByFile = new WeakMap<FlowFile, Promise<Effect<'knowledge'>>>();

/**
 * Without `fileStore`, files are in memory. Those that are put in state also go to the options' store, where they last.
 * `send` makes the requests of HTTP and MCP nodes.
 */
export function createNodeHost(
  file: FlowFile,
  options: NodeHostOptions,
  fileStore?: FileStore,
  send: typeof fetch = (url, init) => fetch(url, init),
): Host & { files: FileStore } {
  const files = withBundled(fileStore ?? memoryFiles(), file.files);
  const { approve = [], base = pageFolder } = options;
  const carried = (carriedSecrets.get(file) ?? []).map(
    ({ credential, value, origin }) => [credential.name, { value, origins: origin ? [origin] : [] }] as const,
  );
  const credentials = { ...Object.fromEntries(carried), ...options.credentials };
  const host = createHost({
    connection: connectionFrom(options),
    network: {
      base,
      credential: (name) => own(credentials, name),
      credentials: () => Object.values(credentials),
      fetch: (url, init) =>
        url instanceof URL && url.protocol === 'file:' ? servePackaged(url, init) : send(url, init),
      askLocalServer: async (name, init) => (await bridge()).askLocalServer(options.mcpServers ?? {}, name, init),
    },
    files,
    documents: async () => (await import('../documents/node.ts')).reader,
    code: async (request, context) => (await sandbox()).runCode(request, context),
    knowledge: async (request, context) => (await knowledgeOf(file))(request, context),
    async state(request) {
      if (!options.store) throw new FlowError(storeErrors.missing({ node: file.flows[0].name, scope: request.scope }));
      return accessWithFiles(options.store, files, file.flows[0].id, request);
    },
    async ask(question, context) {
      if (!question.from || !options.elicit) return waitForAnswer(question, context);
      // Asked again, a function would give the same answer for ever.
      if (question.problem) throw fatalError(errors.badElicited({ cause: question.problem }));
      return (await options.elicit(question, context.signal)) ?? null;
    },
    approve: async (request, context) =>
      approve === 'wait'
        ? waitForPerson(request, context)
        : toApproval(Array.isArray(approve) ? approve.includes(request.tool) : await approve(request)),
  });
  return { ...host, files };
}

export function connectionFrom({ demo, connection, connections = {} }: NodeHostOptions): HostParts['connection'] {
  return (name = '') => {
    if (demo) return 'demo';
    const named = own(connections, name);
    if (named) return { ...named, name };
    if (!connection) throw new FlowError(errors.noModel());
    return { name: 'default', ...connection };
  };
}

/** A store that also has the files that came in the flow's own file. */
function withBundled(store: FileStore, bundled: FileTable = {}): FileStore {
  return {
    put: (id, bytes) => store.put(id, bytes),
    async get(id) {
      const [kept, base64] = [await store.get(id), own(bundled, id)];
      if (kept || base64 === undefined) return kept;
      await (await import('../../core/files/carry.ts')).unpackFiles(store, { [id]: base64 });
      return store.get(id);
    },
  };
}

/** Starts the workers that a flow's code will want. If that fails, the run tries again and says why. */
export function warmSandbox(program: Program): void {
  const count = workersWanted(program);
  if (count > 0)
    sandbox()
      .then(({ warmUp }) => warmUp(count))
      .catch(() => undefined);
}

/** Removes the options' keys and credentials from what is to be stored. */
export function secretCleaner({ connection, connections = {}, credentials = {} }: NodeHostOptions): <T>(value: T) => T {
  const keys = [connection, ...Object.values(connections)].flatMap((each) => (each ? keysOf(each) : []));
  return recordCleaner([...keys, ...Object.values(credentials).map(({ value }) => value)]);
}

/** Kept by file, so that a base is indexed once however often its flow runs. */
function knowledgeOf(file: FlowFile): Promise<Effect<'knowledge'>> {
  return cached(knowledgeByFile, file, () =>
    import('../knowledge/bundled.ts').then(({ bundledKnowledge }) => bundledKnowledge(file.knowledge ?? [])),
  );
}

/** Answers as a static host would. */
async function servePackaged(url: URL, { method = 'GET' }: RequestInit = {}): Promise<Response> {
  if (method !== 'GET') return new Response('Packaged files can only be read with GET.', { status: 405 });
  const type = url.pathname.endsWith('.json') ? 'application/json' : 'text/plain';
  return readFile(url).then(
    (bytes) => new Response(bytes, { headers: { 'content-type': type } }),
    () => new Response('Not found', { status: 404 }),
  );
}
