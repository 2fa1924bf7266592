import { errors as hostErrors } from '../adapters/host/errors.ts';
import { activeNodes, credentialVariable } from '../adapters/host/needs.ts';
import type { NodeHostOptions } from '../adapters/host/node-host.ts';
import { errors as httpErrors } from '../adapters/http/errors.ts';
import { carriedSecrets } from '../adapters/secrets/new-credential.ts';
import { userField } from '../core/engine/state.ts';
import { FlowError } from '../core/failure.ts';
import { isAbsent } from '../core/flow/fields.ts';
import type { Program } from '../core/flow/program.ts';
import { resourcesOf } from '../core/flow/resources.ts';
import { own } from '../core/json.ts';
import { credentialsOf } from '../nodes/resources.ts';
import { errors } from './errors.ts';

export const defaultLimits = {
  /** Under way at once, in one process. */
  runs: 2000,
  /** Under way at once on a connection that sets no `maxRequests`. The usual few would make all callers queue. */
  modelRequests: 2000,
  /** From a run's start, or from an answer, until it ends or waits. */
  runSeconds: 600,
  bodyMb: 100,
  /** For a request to arrive whole. The command sees to it; behind `createHandler`, the server in front does. */
  requestSeconds: 60,
  /** Of runs, conversations, files and idempotency keys. */
  keepDays: 30,
  /** Of the runs that have ended. Conversations and files each have as much again. */
  keepMb: 250,
  visitorBodyMb: 5,
  /** Runs and answers in a minute, from one visitor and from one address. */
  visitorRequests: 20,
  addressRequests: 60,
  /** Model tokens in a day, for one visitor and for all together. */
  visitorTokens: 200_000,
  publicTokens: 2_000_000,
};

export type Limits = typeof defaultLimits;

export interface HandlerOptions extends NodeHostOptions {
  /** The owner's bearer token. Without it, the handler answers only at 127.0.0.1 or localhost. */
  token?: string;
  /** Lets visitors without the token use the app page and `/run`. */
  public?: boolean;
  /** The sites that may embed the app page, or call the routes from a browser. */
  allowOrigins?: string[];
  /** The private origins that a caller or a model may choose. `*` is all. */
  allowPrivate?: string[];
  limits?: Partial<Limits>;
  /** Gets a line for each run, and for each fault of the server's own. */
  log?: (line: string) => void;
  /** Where traces go, such as http://collector:4318/v1/traces. */
  otlp?: { url: string; headers?: Record<string, string> };
  /** The visitor's network address, for `addressRequests`. */
  addressOf?: (request: Request) => string | undefined;
}

export function limitsOf({ limits: given = {} }: HandlerOptions): Limits {
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(defaultLimits, name) || !(Number.isFinite(value) && value > 0))
      throw new FlowError(errors.badLimit({ name, names: Object.keys(defaultLimits).join(', ') }));
  }
  return { ...defaultLimits, ...given };
}

export function withModelRequests(options: HandlerOptions, maxRequests: number): HandlerOptions {
  const { connection, connections = {} } = options;
  return {
    ...options,
    connection: connection && { maxRequests, ...connection },
    connections: Object.fromEntries(
      Object.entries(connections).map(([name, each]) => [name, { maxRequests, ...each }]),
    ),
  };
}

export function toOrigin(text: string): string {
  const url = /^https?:\/\/[^/?#*@]+\/?$/i.test(text) && URL.canParse(text) && new URL(text);
  if (!url) throw new FlowError(errors.badOrigin({ origin: text }));
  return url.origin;
}

/** Throws for what would otherwise fail a caller's run: a model or a credential that is not set up. Asks no server. */
export function checkSetup(program: Program, options: HandlerOptions): void {
  const { token, connection, connections = {}, credentials = {}, demo } = options;
  if (token !== undefined && !/^[!-~]+$/.test(token)) throw new FlowError(errors.badToken());
  if (options.public && (token ?? '').length < 16) throw new FlowError(errors.publicNeedsToken());
  const closed = program.main.fields.find(
    (field) =>
      field.required &&
      !field.public &&
      isAbsent(field.default, field) &&
      !(program.main.startedBy === 'chat' && field.name === userField),
  );
  if (options.public && closed) throw new FlowError(errors.privateField({ name: closed.name }));

  const carried = new Set(carriedSecrets.get(program.file)?.map(({ credential }) => credential.name));
  for (const planNode of activeNodes(program)) {
    const { node } = planNode;
    const { connection: name, model } = resourcesOf(planNode);
    if (name !== undefined && !demo) {
      const chosen = own(connections, name) ?? connection;
      if (!chosen) throw new FlowError(hostErrors.noModel());
      if (!model?.trim() && !chosen.model?.trim()) throw new FlowError(errors.noModelName({ node: node.name }));
    }
    for (const name of credentialsOf(node).filter((each) => !carried.has(each))) {
      const credential = own(credentials, name);
      const variable = credentialVariable(name);
      if (!credential?.value.trim()) throw new FlowError(httpErrors.noCredential({ name, variable }));
      if (credential.origins.length === 0) throw new FlowError(errors.noOrigins({ name, variable }));
    }
  }
}
