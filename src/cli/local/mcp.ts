import { Hono } from 'hono';
import { remoteNames } from '../../adapters/stdio/remote.ts';
import type { JsonObject } from '../../core/json.ts';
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
  const remote = remoteNames(servers);
  return { routes, about: () => ({ local: Object.keys(servers).filter((name) => !remote.includes(name)), remote }) };
}
