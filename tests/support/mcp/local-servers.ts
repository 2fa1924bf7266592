import { fileURLToPath } from 'node:url';

const run = (script: URL) => ({ command: process.execPath, args: [fileURLToPath(script)] });

/** Entries for `mcpServers`: the reference server, and one that misbehaves on request. */
export const everything = run(
  new URL('../../../node_modules/@modelcontextprotocol/server-everything/dist/index.js', import.meta.url),
);
export const unruly = run(new URL('./stdio-server.js', import.meta.url));
