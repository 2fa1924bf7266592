import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Context } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { pageFolder } from '../adapters/host/node-host.ts';
import { cached } from '../core/cached.ts';

/** What the app page loads. The editor's own page is not among them. */
const servedPath = /^\/(?:assets\/[\w-][\w.-]*|embed\.js|icon\.svg)$/;
const compressed = new Map<string, Promise<Buffer>>();

/** Only the `origins` may put it in a frame, or another site could have a visitor click what it likes. */
export async function appPage(c: Context, origins: string[]): Promise<Response> {
  const html = await readFile(new URL('app.html', pageFolder), 'utf8');
  return c.html(html.replace('<head>', '<head><meta name="tabloom-served">'), 200, {
    'content-security-policy': `frame-ancestors ${origins.join(' ') || "'none'"}`,
    'referrer-policy': 'same-origin',
    'cache-control': 'no-cache',
  });
}

export async function pageFile(c: Context): Promise<Response | undefined> {
  const { path } = c.req;
  const bytes = servedPath.test(path) && (await readFile(new URL(`.${path}`, pageFolder)).catch(() => undefined));
  if (!bytes) return undefined;
  const isPacked = /\bgzip\b/.test(c.req.header('accept-encoding') ?? '');
  const body = isPacked ? await cached(compressed, path, () => promisify(gzip)(bytes)) : bytes;
  return c.body(body as Uint8Array<ArrayBuffer>, 200, {
    'content-type': getMimeType(path) ?? 'application/octet-stream',
    // An asset's name holds a hash of its content.
    'cache-control': path.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache',
    'x-content-type-options': 'nosniff',
    vary: 'Accept-Encoding',
    ...(isPacked && { 'content-encoding': 'gzip' }),
  });
}
