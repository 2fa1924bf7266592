import { Hono } from 'hono';
import { objectOf, type JsonObject } from '../../core/json.ts';
import { answerPassed } from './answer.ts';
import type { LocalRoutes, LocalService } from './guard.ts';

/** The servers of `--mcp`. The page learns their names, and nothing of their commands or variables. */
export function mcpService(servers: JsonObject): LocalService {
  const routes: LocalRoutes = new Hono();
  routes.post('/', (context) =>
    answerPassed(context, async ({ to, method, headers }, body, signal) => {
      const { askLocalServer } = await import('../../adapters/stdio/bridge.ts');
      return askLocalServer(servers, to, { method, headers, body: body.toString(), signal });
    }),
  );
  return { routes, about: () => Object.keys(servers).filter((name) => objectOf(servers[name]).command) };
}
