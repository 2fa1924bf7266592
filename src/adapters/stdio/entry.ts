import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import * as z from 'zod/mini';
import { FlowError } from '../../core/failure.ts';
import { own, type Json } from '../../core/json.ts';
import { errors } from './errors.ts';
import { isRemote } from './remote.ts';
import { secretsIn, type Named } from './secrets.ts';

export type Launch = { command: string; args: string[]; env: Record<string, string>; cwd: string; secrets: string[] };

const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** Other keys, such as `autoApprove`, are meant for the other programs that read the same file. */
const entry = z.object({
  command: z.string().check(z.regex(/\S/)),
  args: z._default(z.array(scalar), []),
  env: z._default(z.record(z.string(), scalar), {}),
  envFile: z.optional(z.string()),
  cwd: z._default(z.string(), '.'),
});

/** What a program needs to run at all. The rest of the environment holds keys that are not meant for it. */
const inherited =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|TMPDIR|(LOCAL)?APPDATA|COMSPEC|HOME(DRIVE|PATH)|PATHEXT|PROCESSOR_ARCHITECTURE|PROGRAM(DATA|FILES)|SYSTEM(DRIVE|ROOT)|TEMP|USER(NAME|PROFILE)|WINDIR)$/i;

/** How to start the program that an entry of `mcpServers` describes. */
export function launchOf(name: string, written: Json): Launch {
  const { data, error } = entry.safeParse(written);
  if (!data) {
    const key = String(error.issues[0]?.path[0] ?? 'command');
    throw new FlowError(isRemote(written) ? errors.remote({ name }) : errors.badEntry({ name, key }));
  }
  const read: Named[] = [];
  const fill = (value: string | number | boolean): string => withVariables(name, String(value), read);
  const [line, cwd] = [fill(data.command), resolve(fill(data.cwd))];
  if (!existsSync(cwd)) throw new FlowError(errors.badEntry({ name, key: 'cwd' }));
  const envFile = data.envFile && resolve(cwd, fill(data.envFile));
  if (envFile && !existsSync(envFile)) throw new FlowError(errors.badEntry({ name, key: 'envFile' }));
  // Cursor takes a whole command line as `command`.
  // A path may have spaces too, and on Windows it may lack its `.exe`.
  const isPath = ['', '.exe', '.cmd'].some((ending) => existsSync(resolve(cwd, line + ending)));
  const words = isPath ? [line] : (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []);
  const [command = '', ...leading] = words.map((word) => (word === line ? word : word.replace(/(["'])(.*?)\1/g, '$2')));
  const given = Object.fromEntries([
    ...Object.entries(envFile ? parseEnv(readFileSync(envFile, 'utf8')) : {}),
    ...Object.entries(data.env).map(([key, value]) => [key, fill(value)]),
  ]) as Launch['env'];
  const basic = Object.fromEntries(Object.entries(process.env).filter(([key]) => inherited.test(key))) as Launch['env'];
  const args = [...leading, ...data.args.map(fill)];
  const secrets = secretsIn([...Object.entries(given), ...read], args);
  return { command, args, env: { ...basic, ...given }, cwd, secrets };
}

/** Fills in Cursor's `${env:NAME}` and its named places, Claude Code's `${NAME:-default}`, and a leading `~`. Adds each to `read`. */
function withVariables(name: string, text: string, read: Named[]): string {
  const places = { userHome: homedir(), workspaceFolder: process.cwd(), pathSeparator: sep, '/': sep };
  return text
    .replace(/^~(?=[/\\]|$)/, homedir)
    .replace(/\$\{(?:env:)?(\/|input:[^}]+|\w+)(?::-([^}]*))?\}/g, (variable, key: string, fallback?: string) => {
      const value = own(places, key) ?? (process.env[key] || (fallback ?? process.env[key]));
      if (value === undefined) throw new FlowError(errors.unsetVariable({ name, variable }));
      read.push([key, value]);
      return value;
    });
}
