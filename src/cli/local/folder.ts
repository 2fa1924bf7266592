import { mkdirSync } from 'node:fs';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod/mini';
import { errors } from '../../adapters/folder/errors.ts';
import type { Listing } from '../../adapters/folder/folder.ts';
import { openFolder } from '../../adapters/folder/node.ts';
import { newId } from '../../core/new-id.ts';
import type { LocalRoutes, LocalService } from './guard.ts';

const text = z.nullable(z.string());
const request = z.object({
  /** A page may outlive the command, and must not take another folder for its own. */
  id: z.string(),
  /** The revision of the listing that the page has. */
  revision: z.optional(z.string()),
  paths: z._default(z.array(z.string()), []),
  changes: z._default(z.array(z.object({ path: z.string(), was: text, text })), []),
});

/** Gives the page the files of `--folder`, which is made if it is missing. */
export function folderService(path: string): LocalService {
  mkdirSync(path, { recursive: true });
  const folder = openFolder(path);
  let last: { listing?: Listing; revision?: string } = {};
  const routes: LocalRoutes = new Hono();
  routes.post('/:action{list|read|write}', async (context) => {
    const { data } = request.safeParse(await context.req.json().catch(() => undefined));
    if (!data) throw new HTTPException(400, { message: 'The request is malformed.' });
    if (data.id !== folder.id) throw new HTTPException(409, errors.other());
    const action = context.req.param('action');
    if (action === 'read') return Response.json(await folder.read(data.paths));
    if (action === 'write') return Response.json(await folder.write(data.changes));
    const listing = await folder.list();
    if (listing !== last.listing) last = { listing, revision: newId() };
    return Response.json(data.revision === last.revision ? null : last);
  });
  return { routes, about: () => ({ id: folder.id, name: folder.name }) };
}
