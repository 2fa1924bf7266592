import { connectionVariable, credentialVariable } from '../../../adapters/host/needs.ts';
import { presetOf } from '../../../adapters/models/presets.ts';
import { isSecretName } from '../../../adapters/secrets/guess.ts';
import { userField } from '../../../core/engine/state.ts';
import { Plan } from '../../../core/flow/plan.ts';
import { nodesOf } from '../../../core/flow/restore.ts';
import type { Field, FlowFile } from '../../../core/flow/types.ts';
import { toText, type Json } from '../../../core/json.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { credentialsOf, nodeResources } from '../../../nodes/resources.ts';
import { findConnection, settingsStore } from '../../../workspace/settings/store.ts';
import { t } from './messages.ts';

const samples: Record<Field['type'], Json> = {
  text: 'text',
  number: 1,
  boolean: true,
  array: [],
  object: {},
  datetime: '2030-01-01T00:00:00Z',
  file: 'file.pdf',
  files: ['file.pdf'],
};

/** One word to a POSIX shell, whatever it holds: names and defaults may come from a stranger's file. */
export function quote(text: string): string {
  return /^[\w.,:/=-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

type Variables = Record<string, string>;
type Server = Record<'baseURL' | 'apiKey' | 'model', string>;

/** The server that a connection has in this browser: a key pasted beside another address would go to a stranger. */
function serverOf(name: string | undefined): Server {
  const { connections, defaultConnection } = settingsStore.getState();
  const saved = name ? findConnection(connections, name) : defaultConnection;
  if (!saved || !URL.canParse(saved.baseURL))
    return { baseURL: name ? 'https://HOST/v1' : 'https://api.openai.com/v1', apiKey: 'KEY', model: 'MODEL' };
  const { origin, pathname, searchParams } = new URL(saved.baseURL);
  // The variables name no preset, so behind a proxy the end of the address says that it is the Messages API.
  const isProxied =
    (saved.api ?? presetOf(saved).api) === 'messages' && presetOf({ baseURL: origin }).api !== 'messages';
  const path = isProxied ? pathname.replace(/(?:\/messages)?\/*$/, '/messages') : pathname;
  const query = String(
    new URLSearchParams([...searchParams].map(([key, value]) => [key, isSecretName(key) ? 'KEY' : value])),
  );
  return { baseURL: `${origin}${path}${query && `?${query}`}`, apiKey: 'KEY', model: saved.model || 'MODEL' };
}

function originsOf(credential: string): string[] {
  const { origins = [] } = settingsStore.getState().credentials.find(({ name }) => name === credential) ?? {};
  return origins.length > 0 ? origins : ['https://HOST'];
}

function variablesOf(prefix: string, { baseURL, apiKey, model }: Server): Variables {
  return { [`${prefix}_BASE_URL`]: baseURL, [`${prefix}_API_KEY`]: apiKey, [`${prefix}_MODEL`]: model };
}

/** What a file needs outside the page, with samples and placeholders for the values. */
export interface Needs {
  /** The variables of the usual connection, if a node asks that. */
  usual: Variables | undefined;
  usualServer: Server;
  /** Those of each other connection and each credential. */
  variables: Variables[];
  connections: string[];
  credentials: string[];
  needsStore: boolean;
  /** The names of the MCP servers that run on the user's own computer. */
  localServers: string[];
  inputs: [string, Json][];
  message: string | undefined;
}

export function needsOf(file: FlowFile): Needs {
  const { fields, startedBy } = new Plan(file.flows[0], kinds);
  const nodes = nodesOf(file);
  const asked = [...new Set(nodes.flatMap((node) => nodeResources(node).connection ?? []))];
  const named = asked.filter(Boolean);
  // One named connection runs on the usual one. Several must each have their own.
  const connections = named.length > 1 ? named : [];
  const usesUsual = asked.some((name) => !connections.includes(name));
  const credentials = [...new Set(nodes.flatMap(credentialsOf))];
  const variables = [
    ...connections.map((name) => variablesOf(connectionVariable(name), serverOf(name))),
    ...credentials.map((name) => ({
      [credentialVariable(name)]: 'VALUE',
      [`${credentialVariable(name)}_ORIGIN`]: originsOf(name).join(','),
    })),
  ];
  const inputs = fields.map((field): [string, Json] => [
    field.name,
    field.default ?? field.options?.[0] ?? samples[field.type],
  ]);
  const scopes = new Set(nodes.map((node) => nodeResources(node).stateScope));
  const needsStore = scopes.has('user') || scopes.has('flow');
  if (scopes.has('user') && startedBy === 'chat' && !fields.some(({ name }) => name === userField))
    inputs.push([userField, 'USER']);
  const message = startedBy === 'chat' ? 'Hello' : undefined;
  const usualServer = serverOf(asked.includes('') ? undefined : named[0]);
  const localServers = [...new Set(nodes.flatMap((node) => nodeResources(node).localServer || []))];
  return {
    usual: usesUsual ? variablesOf('OPENAI', usualServer) : undefined,
    usualServer,
    variables,
    connections,
    credentials,
    needsStore,
    localServers,
    inputs,
    message,
  };
}

/** The package is installed from a folder, never by name. */
export function installLines(): string[] {
  return [`# ${t('installFirst')}`, 'npm install --global /path/to/tabloom', ''];
}

/** A command, a line for each of its parts, with the variables that it needs. */
export function shellLines(
  { usual, variables, localServers }: Needs,
  command: (string | false | undefined)[],
): string[] {
  const servers = localServers.length > 0 && '--mcp mcp.json';
  const assign = (group: Variables): string =>
    Object.entries(group)
      .map(([name, value]) => `${name}=${quote(value)}`)
      .join(' ');
  return [
    ...(usual ? [`export ${assign(usual)}`] : []),
    // `export` takes only ASCII names.
    [variables.length > 0 && 'env', ...variables.map(assign), ...command, servers].filter(Boolean).join(' \\\n  '),
  ];
}

/** How to run an exported file from a shell and from code. */
export function howToRun(file: FlowFile, fileName: string): { shell: string; code: string } {
  const needs = needsOf(file);
  const { usual, usualServer, connections, credentials, needsStore, localServers, inputs, message } = needs;
  const command = [
    `tabloom run ${fileName}`,
    message && `--message ${message}`,
    needsStore && '--store state',
    ...inputs.map(([name, value]) => `--input ${quote(`${name}=${toText(value)}`)}`),
  ];
  const shell = [...installLines(), ...shellLines(needs, command)];

  const servers = connections.map((name) => [name, serverOf(name)]);
  const secrets = credentials.map((name) => [name, { value: 'VALUE', origins: originsOf(name) }]);
  const programs = localServers.map((name) => [name, { command: 'COMMAND', args: [] }]);
  const options = [
    inputs.length > 0 && `inputs: ${JSON.stringify(Object.fromEntries(inputs))}`,
    message && `message: '${message}'`,
    needsStore && "store: openStore('state')",
    servers.length > 0 && `connections: ${JSON.stringify(Object.fromEntries(servers))}`,
    usual && `connection: ${JSON.stringify(usualServer)}`,
    secrets.length > 0 && `credentials: ${JSON.stringify(Object.fromEntries(secrets))}`,
    programs.length > 0 && `mcpServers: ${JSON.stringify(Object.fromEntries(programs))}`,
  ];
  const code = [
    `// ${t('installFirst')}: npm install /path/to/tabloom`,
    `import { ${needsStore ? 'openStore, ' : ''}readFlow, runFlow } from 'tabloom';`,
    '',
    `const flow = await readFlow('${fileName}');`,
    'const result = await runFlow(flow, {',
    ...options.map((option) => option && `  ${option},`).filter(Boolean),
    '});',
    'console.log(result.status, result.output);',
  ];
  return { shell: shell.join('\n'), code: code.join('\n') };
}
