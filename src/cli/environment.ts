import {
  assertNeedsNoStore,
  assertServersKnown,
  connectionsOf,
  connectionVariable,
  credentialVariable,
} from '../adapters/host/needs.ts';
import { connectionFrom, createNodeHost, secretCleaner, type NodeHostOptions } from '../adapters/host/node-host.ts';
import { openStore } from '../adapters/store/open-store.ts';
import type { Store } from '../adapters/store/store.ts';
import type { RunEvent } from '../core/engine/events.ts';
import type { Host } from '../core/engine/host.ts';
import type { Program } from '../core/flow/program.ts';
import type { FlowFile } from '../core/flow/types.ts';
import { credentialsOf } from '../nodes/resources.ts';
import {
  redactRuns,
  replaySetups,
  withModel,
  type SetupFor,
  type RecordedRun,
  type Recording,
  type RedactedRun,
} from '../runtime/recording/file.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import { completeStart } from '../runtime/start.ts';
import { commandFiles } from './attachments.ts';
import { readMcpFile } from './mcp-file.ts';
import { assertConnectionsApart, connectionsFor, reportOverride } from './models.ts';
import type { Flags } from './options.ts';
import { reachingPerson } from './person.ts';
import { writeRecording } from './recording-file.ts';
import { report } from './terminal.ts';

/**
 * The connections and credentials that the environment and the flags describe.
 * `isLive` says that real models will be asked. `others` are connections to serve besides the flow's own.
 */
export function commandOptions(
  program: Program,
  { demo, approve, model, mcp }: Flags,
  isLive: boolean,
  store?: Store,
  others: string[] = [],
): NodeHostOptions {
  const mcpServers = readMcpFile(mcp);
  if (isLive) assertServersKnown(program, mcpServers);
  if (isLive) reportUnreadVariables(program, others);
  if (isLive && !demo && model) reportOverride(program, model);
  else if (isLive && !demo) assertConnectionsApart(program);
  return {
    ...connectionsFor(program, others),
    demo,
    approve,
    store,
    mcpServers,
    credentials: credentialsFor(program.file, isLive),
  };
}

/** The Host for those options, and what removes its secrets from a recording. */
export function commandHost(...[program, ...rest]: Parameters<typeof commandOptions>): {
  host: Host;
  clean: Clean;
  connection: ReturnType<typeof connectionFrom>;
} {
  const options = commandOptions(program, ...rest);
  return {
    host: createNodeHost(program.file, options, commandFiles),
    clean: secretCleaner(options),
    connection: connectionFrom(options),
  };
}

/** The store that --store names. It is tried at once, so that a wrong one is refused before anything is spent. */
export async function commandStore(program: Program, place: string | undefined): Promise<Store | undefined> {
  if (place === undefined) assertNeedsNoStore(program);
  const store = place === undefined ? undefined : openStore(place);
  await store?.get('', '');
  return store;
}

/** Aborts at the first Ctrl+C, or when the terminal closes. A second Ctrl+C ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  // A closing terminal and its shell each send one.
  process.on('SIGHUP', () => controller.abort());
  return controller.signal;
}

function credentialNames({ flows }: FlowFile): string[] {
  return flows.flatMap(({ nodes }) => nodes.flatMap(credentialsOf));
}

/** A mistyped variable would leave the run on the usual connection. It only warns, as it may be meant for another flow. */
function reportUnreadVariables(program: Program, others: string[]): void {
  const connections = [...connectionsOf(program.reachablePlans().flatMap(({ nodes }) => nodes)), ...others];
  const sorts = [
    ['TABLOOM_CONNECTION', connections, connectionVariable, ['_BASE_URL', '_API_KEY', '_MODEL', '_BODY']],
    ['TABLOOM_CREDENTIAL', credentialNames(program.file), credentialVariable, ['', '_ORIGIN']],
  ] as const;
  for (const [start, names, variableOf, endings] of sorts) {
    const withEndings = (prefix: string): string[] => endings.map((ending) => prefix + ending);
    const usual = new Set(names.map(variableOf).flatMap(withEndings));
    const asNamed = new Set(names.flatMap((name) => withEndings(`${start}_${name}`)));
    const unread = Object.keys(process.env).filter(
      (key) => process.env[key] && key.toUpperCase().startsWith(start) && !usual.has(key) && !asNamed.has(key),
    );
    const instead = usual.size > 0 ? `It reads ${[...usual].join(', ')}.` : `It reads no ${start}_ variable.`;
    if (unread.length > 0) report(`Warning: this flow does not read ${unread.join(', ')}. ${instead}`);
  }
}

function credentialsFor(file: FlowFile, isLive: boolean): NonNullable<NodeHostOptions['credentials']> {
  const found = credentialNames(file).flatMap((name) => {
    const variable = [`TABLOOM_CREDENTIAL_${name}`, credentialVariable(name)].find((each) => process.env[each]);
    const value = variable && process.env[variable];
    if (!value) return [];
    const origins = (process.env[`${variable}_ORIGIN`] ?? '').split(/[\s,]+/).filter(Boolean);
    const odd = origins.find((origin) => !/^https?:\/\//i.test(origin) || !URL.canParse(origin));
    if (isLive && odd)
      throw new Error(`${variable}_ORIGIN needs origins that start with https:// or http://, but got "${odd}".`);
    return [[name, { value, origins }] as const];
  });
  return Object.fromEntries(found);
}

/** What the runs of one command share, as the flags say: the flow, its Host, and the recording to write or replay. */
export class Runner {
  readonly signal = interruption();
  readonly program: Program;
  readonly setupFor: SetupFor;
  readonly clean: Clean;
  private labelled = false;

  constructor(
    program: Program,
    private readonly flags: Flags,
    replayed: Recording | undefined,
    store: Store | undefined,
  ) {
    const { host, clean } = commandHost(program, flags, !replayed, store);
    this.program = withModel(program, flags.model ?? replayed?.model);
    const live = replayed ? host : reachingPerson(host, program, flags);
    this.setupFor = replayed ? replaySetups(replayed, host, clean) : () => ({ host: live });
    this.clean = clean;
  }

  /** Says once that the answers are not a real model's. */
  labelDemo(event: RunEvent): void {
    if (this.labelled || event.type !== 'response' || event.effect !== 'model' || !event.response.demo) return;
    this.labelled = true;
    report('Answered by the scripted demo model.');
  }

  redact(runs: RecordedRun[]): RedactedRun[] {
    const complete = runs.map((run) => completeStart(this.program.main, run));
    return redactRuns(complete, this.clean, this.flags['keep-secrets']);
  }

  /** Only a recording that `isGood` may replace an earlier one. */
  async writeRecording(runs: RedactedRun[], isGood: boolean): Promise<void> {
    const { record, model, rows } = this.flags;
    if (record !== undefined) await writeRecording(record, { model, rows: rows !== undefined }, runs, isGood);
  }
}
