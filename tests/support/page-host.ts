import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import sirv from 'sirv';

export const pageFolder = resolve(import.meta.dirname, '../..', process.env.TABLOOM_PAGE_DIR ?? 'dist/page');

/** Serves a built page under a sub-path, and nothing else, as a static host that refuses POST would. */
export async function hostPage(folder = pageFolder) {
  const path = '/some/sub-path/';
  const serve = sirv(folder, { dev: true, gzip: true });
  const server = createServer((request, response) => {
    if (request.method !== 'GET' || !request.url!.startsWith(path)) return response.writeHead(403).end();
    request.url = request.url!.slice(path.length - 1);
    return serve(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
