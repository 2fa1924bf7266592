import { fileURLToPath } from 'node:url';

const run = (path: string) => ({ command: process.execPath, args: [fileURLToPath(new URL(path, import.meta.url))] });

/** Entries for `mcpServers`: the reference server, and one that misbehaves on request. */
export const everything = run('../../node_modules/@modelcontextprotocol/server-everything/dist/index.js');
export const unruly = run('./stdio-server.js');
