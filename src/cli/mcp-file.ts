import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { remoteWarnings } from '../adapters/stdio/remote.ts';
import { cached } from '../core/cached.ts';
import { isObject, objectOf, type Json, type JsonObject } from '../core/json.ts';
import { report } from './terminal.ts';

/** Editors allow comments and trailing commas in this file. The first group is a string, which may look like either. */
const comments = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g;
const trailingCommas = /("(?:\\.|[^"\\])*")|,(?=\s*[\]}])/g;

/** Each variant of an evaluation asks for the file, and its warnings are to be given once. */
const read = new Map<string, JsonObject>();

/** The servers of `--mcp FILE`, without those that are switched off. An entry is checked when it is first needed. */
export function readMcpFile(path: string | undefined): JsonObject {
  return path === undefined ? {} : cached(read, path, () => serversIn(path));
}

function serversIn(path: string): JsonObject {
  const folder = dirname(resolve(path));
  const workspace = /^\.(cursor|vscode)$/.test(basename(folder)) ? dirname(folder) : folder;
  const withPlaces = (_key: string, value: Json): Json =>
    typeof value === 'string'
      ? value.replace(/\$\{workspaceFolder(Basename)?\}/g, (_all, isName) => (isName ? basename(workspace) : workspace))
      : value;
  let file: JsonObject;
  try {
    const text = readFileSync(path, 'utf8').trim().replace(comments, '$1').replace(trailingCommas, '$1');
    file = objectOf(JSON.parse(text, withPlaces) as Json);
  } catch (error) {
    // The parser's message quotes the file, which holds keys.
    const reason = error instanceof SyntaxError ? 'it is not valid JSON' : (error as Error).message;
    throw new Error(`--mcp cannot read ${path}: ${reason}.`, { cause: error });
  }
  // VS Code calls them `servers`.
  const servers = file.mcpServers ?? file.servers;
  if (!isObject(servers))
    throw new Error(`${path} needs the form {"mcpServers": {"NAME": {"command": "…", "args": []}}}.`);
  const enabled = Object.fromEntries(Object.entries(servers).filter(([, entry]) => objectOf(entry).disabled !== true));
  for (const { message } of remoteWarnings(enabled)) report(`Warning: ${message}`);
  return enabled;
}
