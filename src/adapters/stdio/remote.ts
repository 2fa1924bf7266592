import type { Failure } from '../../core/failure.ts';
import { isObject, type Json, type JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';

/** Whether an entry of `mcpServers` is an address. Windsurf writes it as `serverUrl`, and Gemini CLI as `httpUrl`. */
export function isRemote(entry: Json | undefined): boolean {
  return isObject(entry) && !entry.command && Boolean(entry.url ?? entry.serverUrl ?? entry.httpUrl);
}

export function remoteNames(servers: JsonObject): string[] {
  return Object.keys(servers).filter((name) => isRemote(servers[name]));
}

/** A warning for each entry that is an address. It gives only the name, as an address may hold a key. */
export function remoteWarnings(servers: JsonObject = {}): Failure[] {
  return remoteNames(servers).map((name) => errors.remote({ name }));
}
