import { parseArgs } from 'node:util';

export const usage = `Usage:
  tabloom [--port N]      serve the editor on 127.0.0.1 and print its URL
  tabloom check FILE      report problems without running
  tabloom run FILE        run a flow
    --input NAME=VALUE    a trigger's field (repeatable)
    --message TEXT        a chat message; several are turns of one conversation
    --model NAME          the model, overriding the nodes' own
    --demo                use the scripted demo model
    --approve TOOL        approve calls to this tool (repeatable); others are declined
    --json                print each run as one line of JSON

The model comes from OPENAI_BASE_URL and OPENAI_API_KEY. A credential NAME comes from
TABLOOM_CREDENTIAL_NAME, and the origins it may go to from TABLOOM_CREDENTIAL_NAME_ORIGIN.
Exit codes: 0 succeeded, 1 a run failed, 2 bad usage or a bad file, 130 interrupted.`;

export const exitCodes = { succeeded: 0, failed: 1, refused: 2, cancelled: 130 } as const;

const options = {
  port: { type: 'string' },
  input: { type: 'string', multiple: true },
  message: { type: 'string', multiple: true },
  model: { type: 'string' },
  demo: { type: 'boolean' },
  approve: { type: 'string', multiple: true },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

export type Flags = ReturnType<typeof parseArgs<{ options: typeof options }>>['values'];

const flagsByCommand = {
  serve: ['port'],
  check: [],
  run: ['input', 'message', 'model', 'demo', 'approve', 'json'],
} satisfies Record<string, (keyof Flags)[]>;

export interface Invocation {
  command: keyof typeof flagsByCommand | 'help' | 'version';
  file: string;
  flags: Flags;
}

export function parseInvocation(args: string[]): Invocation {
  const { values: flags, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [name = 'serve', file = '', ...extra] = positionals;
  if (flags.help || flags.version) return { command: flags.help ? 'help' : 'version', file, flags };
  if (!Object.hasOwn(flagsByCommand, name)) throw new Error(`There is no command "${name}".\n\n${usage}`);
  const command = name as keyof typeof flagsByCommand;
  if (extra.length > 0 || (command === 'serve') !== (file === '')) {
    throw new Error(`"${command}" takes ${command === 'serve' ? 'no file' : 'one file'}.\n\n${usage}`);
  }
  const stray = Object.keys(flags).find((flag) => !(flagsByCommand[command] as string[]).includes(flag));
  if (stray) throw new Error(`--${stray} does not go with "${command}".\n\n${usage}`);
  return { command, file, flags };
}
