import { parseArgs } from 'node:util';
import type { Price } from '../adapters/models/prices.ts';
import type { Field } from '../core/flow/types.ts';
import { tryParseJson, type JsonObject } from '../core/json.ts';

export const usage = `Usage:
  tabloom [--port N]      serve the editor on 127.0.0.1 and print its URL
    --folder PATH         keep flows as files in this folder
    --relay ORIGIN        let the page call this API through the local relay (repeatable)
    --mcp FILE            local MCP servers, as {"mcpServers": …}; also for serve, mcp, run, test and eval
  tabloom serve FILE      serve a flow as an app, an API, an OpenAI-compatible model and an MCP tool
    --port N, --host H    where to listen (default 127.0.0.1:4738); another host needs TABLOOM_TOKEN
    --public              let visitors without TABLOOM_TOKEN use the app
    --allow-origin ORIGIN a site that may embed or call it (repeatable)
    --allow-private ORIGIN   a private address that a caller or a model may choose (repeatable)
    --behind-proxy        read visitors' addresses from X-Forwarded-For
    --limit NAME=N        change a limit, such as keepDays=7 (repeatable)
    --store, --model, --demo, --approve   as for run
  tabloom mcp FILE        serve a flow as an MCP tool over stdio
    --store, --model, --demo, --approve, --allow-private, --limit   as for serve
  tabloom check FILE      report problems without running; for a folder, of all its flows
    --json                print them as one line of JSON, each with its file and line
  tabloom run FILE        run a flow
    --input NAME=VALUE    a trigger's field (repeatable); for a file field, a path
    --message TEXT        a chat message; several are turns of one conversation
    --attach PATH         a file that goes with the first message (repeatable)
    --out FOLDER          write the files in the output to this folder
    --model NAME          one model for every node, overriding their own
    --demo                use the scripted demo model
    --approve TOOL        approve calls to this tool (repeatable); others are asked about at a terminal, else declined
    --checkpoint FILE     wait in this file for questions and approvals, and exit 3
    --answer ID=JSON      with --checkpoint: go on with this answer (repeatable)
    --store PLACE         keep user and flow state in this folder, or at this redis:// URL
    --json                print each run as one line of JSON
    --record FILE         keep every request and its answer
    --keep-secrets        leave what looks like a secret in the recording
    --replay FILE         answer from a recording, with no network
    --rows TABLE          run once per row of an xlsx, CSV, TSV or JSON file, and print CSV
    --column FIELD=NAME   read a field from this column (repeatable)
    --sheet NAME          the workbook's sheet (default: the first with a field's column)
    --export FILE.xlsx    also write the results as a workbook
    --encoding NAME       the table's encoding, such as gb18030 (default utf-8)
    --decimal-mark MARK   point or comma: settles numbers like 1,234 and 1.234
    --date-order ORDER    day-first or month-first: settles dates like 01/02/2027
    --concurrency N       rows to run at once (default 4)
    --price MODEL=IN,OUT  dollars for a million tokens, and optionally ,CACHED (repeatable; also for eval)
    --resume              run only the rows that have not succeeded, and print all
    --resend              with --resume: send changes again that may have taken effect
    --allow-edits         with --resume: keep finished rows although the flow or table changed
    --restart             run every row again after a try cut short
  tabloom test FILE       replay the flow's saved tests; for a folder, of all its flows
    --live                ask the real model and servers instead
    --model, --demo, --approve, --json   as for run
  tabloom eval FILE       grade the flow's answers to its cases, reusing what was asked before
    --rows TABLE          take the cases from a table; its flags and --concurrency are as for run
    --model NAME          a variant on this model (repeatable)
    --against FILE        another flow as a variant (repeatable)
    --repeat N            run each case N times
    --min-pass RATE       exit 1 if a variant passes less, such as 0.9 (default 1)
    --max-cost DOLLARS    stop asking models once this is spent
    --approve TOOL        really send this tool's changes (repeatable)
    --restart             ask everything anew
    --json, --junit FILE  print one line of JSON; write a JUnit report

The model comes from OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL, and a connection NAME from
TABLOOM_CONNECTION_NAME_BASE_URL, _API_KEY and _MODEL. A credential NAME comes from
TABLOOM_CREDENTIAL_NAME, and the origins it may go to from TABLOOM_CREDENTIAL_NAME_ORIGIN.
Exit codes: 0 succeeded, 1 a run or test failed, 2 bad usage, a bad file or a stale test, 3 waiting, 130 interrupted.`;

export const exitCodes = { succeeded: 0, failed: 1, refused: 2, waiting: 3, cancelled: 130 } as const;

const options = {
  port: { type: 'string' },
  folder: { type: 'string' },
  relay: { type: 'string', multiple: true },
  mcp: { type: 'string' },
  host: { type: 'string' },
  public: { type: 'boolean' },
  'allow-origin': { type: 'string', multiple: true },
  'allow-private': { type: 'string', multiple: true },
  'behind-proxy': { type: 'boolean' },
  limit: { type: 'string', multiple: true },
  input: { type: 'string', multiple: true },
  message: { type: 'string', multiple: true },
  attach: { type: 'string', multiple: true },
  out: { type: 'string' },
  model: { type: 'string' },
  demo: { type: 'boolean' },
  approve: { type: 'string', multiple: true },
  store: { type: 'string' },
  checkpoint: { type: 'string' },
  answer: { type: 'string', multiple: true },
  json: { type: 'boolean' },
  record: { type: 'string' },
  'keep-secrets': { type: 'boolean' },
  replay: { type: 'string' },
  rows: { type: 'string' },
  column: { type: 'string', multiple: true },
  sheet: { type: 'string' },
  export: { type: 'string' },
  encoding: { type: 'string' },
  'decimal-mark': { type: 'string' },
  'date-order': { type: 'string' },
  concurrency: { type: 'string' },
  resume: { type: 'boolean' },
  resend: { type: 'boolean' },
  'allow-edits': { type: 'boolean' },
  restart: { type: 'boolean' },
  price: { type: 'string', multiple: true },
  against: { type: 'string', multiple: true },
  repeat: { type: 'string' },
  'min-pass': { type: 'string' },
  'max-cost': { type: 'string' },
  junit: { type: 'string' },
  live: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

export type Flags = ReturnType<typeof parseArgs<{ options: typeof options }>>['values'] & {
  /** Every `--model`, where `model` is the last. */
  models?: string[];
};

const tableFlags = [
  'column',
  'sheet',
  'encoding',
  'decimal-mark',
  'date-order',
  'concurrency',
  'resume',
  'restart',
  'price',
] as const;
const evalFlags = ['against', 'repeat', 'min-pass', 'max-cost', 'junit'] as const;

/** Flags that mean something only beside another. */
const dependentFlags = {
  rows: ['export', ...tableFlags],
  resume: ['resend', 'allow-edits'],
  record: ['keep-secrets'],
  checkpoint: ['answer'],
} satisfies Partial<Record<keyof Flags, (keyof Flags)[]>>;

const exclusiveFlags = [
  ['record', 'replay'],
  ['attach', 'rows'],
  ['resume', 'restart'],
  ['resume', 'replay'],
  ['checkpoint', 'replay'],
  ['answer', 'restart'],
] as const;

const listeningFlags = ['port', 'host', 'public', 'allow-origin', 'behind-proxy'] as const;
const serviceFlags = ['allow-private', 'limit'] as const;

const flagsByCommand = {
  editor: ['port', 'folder', 'relay', 'mcp'],
  serve: ['mcp', 'store', 'model', 'demo', 'approve', ...serviceFlags, ...listeningFlags],
  mcp: ['mcp', 'store', 'model', 'demo', 'approve', ...serviceFlags],
  check: ['json'],
  run: (Object.keys(options) as (keyof Flags)[]).filter(
    (flag) =>
      flag !== 'live' &&
      flag !== 'relay' &&
      flag !== 'folder' &&
      ![...evalFlags, ...listeningFlags, ...serviceFlags].some((each) => each === flag),
  ),
  test: ['mcp', 'live', 'model', 'demo', 'approve', 'json'],
  eval: ['mcp', 'rows', 'model', 'demo', 'approve', 'json', 'resend', ...tableFlags, ...evalFlags],
} satisfies Record<string, (keyof Flags)[]>;

export interface Invocation {
  command: keyof typeof flagsByCommand | 'help' | 'version';
  file: string;
  flags: Flags;
}

export function parseInvocation(args: string[]): Invocation {
  const { values: flags, positionals, tokens } = parseArgs({ args, options, allowPositionals: true, tokens: true });
  const [name = 'serve', file = '', ...extra] = positionals;
  if (flags.help || flags.version) return { command: flags.help ? 'help' : 'version', file, flags };
  if (!Object.hasOwn(flagsByCommand, name)) throw new Error(`There is no command "${name}".\n\n${usage}`);
  const command = name === 'serve' && !file ? 'editor' : (name as keyof typeof flagsByCommand);
  if (extra.length > 0 || (command === 'editor') !== (file === '')) {
    throw new Error(`"${command}" takes ${command === 'editor' ? 'no file' : 'one file'}.\n\n${usage}`);
  }
  const stray = Object.keys(flags).find((flag) => !(flagsByCommand[command] as string[]).includes(flag));
  if (stray) throw new Error(`--${stray} does not go with "${name}"${file ? '' : ' without a file'}.\n\n${usage}`);
  if (flags.column && flags.rows === undefined) throw new Error('--column goes only with --rows.');
  // An evaluation's table may be the flow's own cases.
  checkPairs(command === 'eval' ? { rows: file, ...flags } : flags);
  const models = tokens.flatMap((token) => (token.kind === 'option' && token.name === 'model' && token.value) || []);
  return { command, file, flags: { ...flags, models } };
}

/** The values of a repeatable flag, each written `NAME=VALUE`. */
function pairsOf(
  flag: 'input' | 'answer' | 'limit' | 'price' | 'column',
  texts: string[],
  form: string,
  advice = '',
): [string, string][] {
  const pairs = new Map<string, string>();
  for (const text of texts) {
    const at = text.indexOf('=');
    if (at < 1) throw new Error(`--${flag} needs ${form}, but got "${text}".`);
    const name = text.slice(0, at);
    if (pairs.has(name)) throw new Error(`--${flag} gives "${name}" twice. Give it once${advice}.`);
    pairs.set(name, text.slice(at + 1));
  }
  return [...pairs];
}

export function parseInputs(texts: string[]): JsonObject {
  return Object.fromEntries(pairsOf('input', texts, 'NAME=VALUE', ', and a list as JSON'));
}

/** `fields` are those of every flow that reads the table. */
export function parseColumns({ column = [] }: Flags, fields: readonly Field[]): Map<string, string> {
  const chosen = new Map(pairsOf('column', column, 'FIELD=NAME'));
  const names = [...new Set(fields.map(({ name }) => name))];
  for (const [field, name] of chosen) {
    if (!names.includes(field))
      throw new Error(`--column names "${field}", which is no field. The fields are: ${names.join(', ') || '–'}.`);
    if (name === '') throw new Error(`--column needs the name of a column after "${field}=".`);
  }
  return chosen;
}

export function parseLimits(texts: string[] = []): Record<string, number> {
  return Object.fromEntries(pairsOf('limit', texts, 'NAME=N').map(([name, text]) => [name, Number(text)]));
}

export function parsePort(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Error(`--port needs a number from 0 to 65535, but got "${text}".`);
}

export function parseAnswers(texts: string[] = []): JsonObject {
  const answers = pairsOf('answer', texts, 'ID=JSON').map(([id, text]) => {
    const answer = tryParseJson(text);
    if (answer !== undefined) return [id, answer] as const;
    throw new Error(`--answer needs JSON after "${id}=", such as {"answer":"Blue"}, but got: ${text}`);
  });
  return Object.fromEntries(answers);
}

const wholeNumber = { pattern: /^[1-9]\d*$/, form: 'a whole number from 1 up' };
const decimal = /^(?:\d+\.?\d*|\.\d+)$/;
const numberFlags = {
  concurrency: wholeNumber,
  repeat: { pattern: /^(?:[1-9]\d?|100)$/, form: 'a whole number from 1 to 100' },
  'min-pass': { pattern: /^(?:0|0?\.\d+|1(?:\.0*)?)$/, form: 'a rate from 0 to 1, such as 0.9' },
  'max-cost': { pattern: decimal, form: 'dollars, such as 2.50' },
};

export function parseNumber(flags: Flags, flag: keyof typeof numberFlags): number | undefined {
  const [text, { pattern, form }] = [flags[flag], numberFlags[flag]];
  if (text !== undefined && !pattern.test(text)) throw new Error(`--${flag} needs ${form}, but got "${text}".`);
  return text === undefined ? text : Number(text);
}

export function parsePrices(texts: string[] = []): Price[] {
  const form = 'MODEL=INPUT,OUTPUT in dollars for a million tokens';
  return pairsOf('price', texts, form).map(([name, text]) => {
    const [input, output, cachedInput, more] = text.split(',').map(Number);
    if (
      input === undefined ||
      output === undefined ||
      more !== undefined ||
      !text.split(',').every((part) => decimal.test(part))
    )
      throw new Error(`--price needs ${form}, but got "${name}=${text}".`);
    return { name, input, output, cachedInput };
  });
}

function checkPairs(flags: Flags): void {
  const has = (flag: keyof Flags): boolean => flags[flag] !== undefined;
  // Most often a shell variable that is not set.
  const empty = Object.entries(flags).find(([, value]) => value === '');
  if (empty) throw new Error(`--${empty[0]} needs a value, but got an empty one.`);
  const clash = exclusiveFlags.find((pair) => pair.every(has));
  if (clash) throw new Error(`--${clash[0]} and --${clash[1]} do not go together.`);
  if (has('rows') && (flags.message?.length ?? 0) > 1) throw new Error('With --rows, there can be only one --message.');
  for (const [needed, dependents] of Object.entries(dependentFlags)) {
    const misplaced = !has(needed as keyof Flags) && dependents.find(has);
    if (misplaced) throw new Error(`--${misplaced} goes only with --${needed}.`);
  }
}
