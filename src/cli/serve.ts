import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { pageFolder } from '../adapters/host/node-host.ts';
import { ownHost } from '../adapters/http/own-host.ts';
import { localPath } from '../adapters/local/wire.ts';
import { withPathInErrors } from './files.ts';
import { guard, type LocalService } from './local/guard.ts';
import { mcpService } from './local/mcp.ts';
import { relayService } from './local/relay.ts';
import { readMcpFile } from './mcp-file.ts';
import { exitCodes, parsePort, type Flags } from './options.ts';
import { print, report } from './terminal.ts';

/** Fixed, because a browser keeps a page's storage by origin, and the port is part of that. */
const defaultPort = 4737;

export async function serve({ port: asked, folder, relay, mcp }: Flags): Promise<number> {
  const port = parsePort(asked) ?? defaultPort;
  const files = sirv(fileURLToPath(pageFolder), { dev: true, etag: true });
  const services: Record<string, LocalService> = { relay: relayService(relay), mcp: mcpService(readMcpFile(mcp)) };
  if (folder !== undefined)
    services.folder = await withPathInErrors(folder, async () =>
      (await import('./local/folder.ts')).folderService(folder),
    );
  const { token, listener } = guard(services);
  const server = createServer((request, response) => {
    if (!ownHost.test(request.headers.host ?? ''))
      return void response.writeHead(403).end('Open Tabloom at 127.0.0.1 or localhost.');
    if (`${request.url}/`.startsWith(`${localPath}/`)) return listener(request, response);
    // The page needs no ranges, and sirv throws on a malformed one. HTTP lets a server answer with the whole file.
    delete request.headers.range;
    files(request, response);
  });
  if (!(await listen(server, port))) {
    if (asked !== undefined) throw new Error(`Port ${port} is in use. Choose another with --port.`);
    report(
      `Port ${port} is in use, so another is taken. The browser keeps flows by port: those saved at ${port} are not here.`,
    );
    await listen(server, 0);
  }
  print(`Tabloom is at http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`);
  return exitCodes.succeeded;
}

async function listen(server: Server, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}
