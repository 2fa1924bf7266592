import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { isLosslessNumber } from 'lossless-json';
import { isObject } from '../../core/json.ts';
import { redactor } from '../http/redact.ts';
import { guessIn, isSecretName } from '../secrets/guess.ts';
import { passwordOf } from '../secrets/spellings.ts';
import { withheldMark } from './errors.ts';

/** A value that a program is given, under the name of its variable or flag. */
export type Named = readonly [name: string, value: string];

/** Beyond the names of headers: `GITHUB_PAT` and `API_KEY_PROD`, but not `TOKEN_URL`. */
function namesSecret(name: string): boolean {
  if (isSecretName(name) || /(^|_)(pat|dsn)$/i.test(name)) return true;
  const isAbout = /_(id|name|ur[il]|endpoint|file|path|dir|type|header|prefix|ttl|expiry|seconds|ms|limit|length)$/i;
  return /(^|_)(secret|password|token|api_?key)_/i.test(name) && !isAbout.test(name);
}

/** What stands under a secret's name without being one: `USE_AUTH=true`, or the path of a key file. */
function isSetting(value: string): boolean {
  return /^(true|false|none|null|(en|dis)abled|default|basic|bearer|oauth2?)$/i.test(value) || isFile(value);
}

const isFile = (value: string): boolean => isAbsolute(value) && existsSync(value);

/** The secrets among a program's variables and arguments, by their name or their shape. */
export function secretsIn(variables: readonly Named[], args: readonly string[]): string[] {
  const flags = args.map((arg, index): Named => {
    const [, name, value] = /^-*([\w-]+)=(.*)/s.exec(arg) ?? [];
    if (name !== undefined && value !== undefined) return [name, value];
    return [arg.startsWith('-') ? '' : (/^--([\w-]+)$/.exec(args[index - 1] ?? '')?.[1] ?? ''), arg];
  });
  const found = [...variables, ...flags].flatMap(([name, value]) => {
    const isNamed = namesSecret(name) && !isSetting(value);
    const parts = guessIn(value, 'url', []).flatMap((guess) => (guess.strong ? guess.value : []));
    // A connection string as .NET and libpq write it.
    const passwords = value.match(/(?<=(?:^|[; ])(?:password|pwd)=)[^; ]+/gi) ?? [];
    return [...(isNamed ? [value] : []), ...parts, ...passwords];
  });
  return [...new Set(found)];
}

/** Gives what removes the secrets from a program's result, error or parameters, and leaves the protocol readable. */
export function withholding(secrets: readonly string[]): <T>(value: T) => T {
  if (secrets.length === 0) return (value) => value;
  const inData = redactor(secrets, withheldMark);
  // A password such as `postgres` may also be in the name of a tool, which must still be callable.
  const unusual = secrets.filter((secret) => !/^[a-z]+$/i.test(passwordOf(secret)));
  const inProtocol = redactor(unusual, withheldMark);
  const inBytes = redactor(secrets.map((secret) => Buffer.from(secret).toString('latin1')));

  function walk(value: unknown, key: string, isData: boolean): unknown {
    if (typeof value === 'number' || isLosslessNumber(value))
      return isData && inData(String(value)) === withheldMark ? withheldMark : value;
    const clean = isData || key === 'text' || key === 'message' ? inData : inProtocol;
    if (typeof value === 'string')
      return key === 'blob' && !isData
        ? Buffer.from(inBytes(Buffer.from(value, 'base64').toString('latin1')), 'latin1').toString('base64')
        : clean(value);
    if (Array.isArray(value)) return value.map((item) => walk(item, key, isData));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, part]) => [
        isData ? clean(name) : name,
        walk(part, name, isData || name === 'structuredContent'),
      ]),
    );
  }
  return <T>(value: T) => walk(value, '', false) as T;
}
